import os

from henka.adapters.common.scratch import TEMPORARY, scratch_folder, sweep


def test_only_folders_whose_owners_are_dead_are_swept(tmp_path):
    for name in (f"{TEMPORARY}dead/work", f"{TEMPORARY}old", f"{TEMPORARY}just-made", "another/work"):
        (tmp_path / name).mkdir(parents=True)
    os.utime(tmp_path / f"{TEMPORARY}old", (0, 0))
    with scratch_folder(tmp_path) as live:
        sweep(tmp_path)
        assert live.is_dir()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["another", f"{TEMPORARY}just-made"]
