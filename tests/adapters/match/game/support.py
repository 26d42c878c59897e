from henka.adapters.match.game.clock import Limit
from henka.adapters.match.players.player import command_player
from henka.adapters.match.settings import EngineSettings
from tests.adapters.match.support import fake_command


def engine(name, limit=None, protocol="usi", options=(), ponders=False, **behaviour):
    command, limit = tuple(fake_command(**behaviour)), limit or Limit(depth=1)
    return command_player(EngineSettings(name, limit, command, protocol=protocol, options=options, ponders=ponders))


def sent_to(name, dialogue):
    return [line.partition(" < ")[2] for line in "".join(dialogue).splitlines() if f" {name} < " in line]
