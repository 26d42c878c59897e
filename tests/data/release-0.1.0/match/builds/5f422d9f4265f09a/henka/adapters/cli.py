"""Stands in for a build of Henka, which is megabytes and fits one platform."""

import os
import subprocess
import sys

sys.exit(subprocess.call([sys.executable, os.environ["FAKE_ENGINE"], "score=cp 7", "resign=0.3"]))
