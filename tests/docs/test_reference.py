import re

import arena
import arena.toolkit
from scripts import api_reference
from tests.docs.manual import text_of


def test_the_api_reference_is_up_to_date():
    advice = "docs/reference/api.md is stale. Run: python scripts/api_reference.py"
    assert text_of("api") == api_reference.page(), advice


def test_it_has_every_public_name_and_describes_each():
    entries = dict(
        re.findall(r"^### `(?:class )?(\w+)`\n(.*?)(?=^##)", text_of("api"), re.M | re.S)
    )
    assert {*entries, "__version__"} == {*arena.__all__, *arena.toolkit.__all__}
    words = {name: re.sub(r"(?s:```.*?```)|\n- .*", "", text) for name, text in entries.items()}
    assert [name for name, text in words.items() if not text.strip()] == []
