"""The window application. Only `native`, `host_input`, `macos` and `audio_output` use pyglet."""
