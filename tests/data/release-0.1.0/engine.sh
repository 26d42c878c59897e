#!/bin/sh
exec "$FAKE_PYTHON" "$FAKE_ENGINE" "$@"
