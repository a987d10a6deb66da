# The tests that do not run in the browser's runtime, under their reasons.

They start a process, which a browser cannot:
  - tests/engine/maps/tiled/test_against_tiled.py::test_isometric_maps_with_an_odd_tile_width
  - tests/engine/maps/tiled/test_against_tiled.py::test_random_maps
  - tests/engine/test_exports.py::test_any_name_can_be_the_first_that_a_game_imports
  - tests/engine/test_files.py::test_a_write_removes_the_draft_of_a_killed_process_and_no_other
  - tests/engine/text/test_unicode.py::test_plain_text_loads_no_unicode_library

It passes there, but takes too long, and the same test runs on a smaller screen:
  - "tests/engine/collision/test_in_a_game.py::test_a_sprite_is_solid_on_the_devices_own_pixels[iphone-4-2]"

The monkey's explorer needs the resource module, which a browser lacks:
  - "tests/test_docs.py::test_the_code_on_a_page_runs[monkey.md]"

pymunk has no build for the browser:
  - "tests/test_docs.py::test_the_code_on_a_page_runs[physics.md]"

It compares with python-bidi's Rust extension, which has no build for the browser:
  - tests/engine/text/test_unicode.py::test_the_order_is_that_of_a_complete_implementation

It reads the engine's source, and a site has only its bytecode:
  - tests/engine/layers/test_tween.py::test_every_limit_is_for_one_of_the_engines_classes
