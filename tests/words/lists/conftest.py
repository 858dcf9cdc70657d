import warnings

import openpyxl
import pytest

from lscg.words.lists import ListWarning, read_entries


class Lists:
    """Saves a list and reads it back. A warning that the test did not expect fails it."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, name, content):
        path = self.folder / name
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def entries(self, name, content, column=None, reports=()):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ListWarning)
            entries = read_entries(self.save(name, content), column=column)
        messages = [str(warning.message) for warning in caught]
        assert len(messages) == len(reports), messages
        for message, (line, part) in zip(messages, reports, strict=True):
            assert message.startswith(f"{self.folder / name}:{line}: "), message
            assert part in message
        return entries

    def words(self, *args, **options):
        return [entry.text for entry in self.entries(*args, **options)]


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    return Lists(tmp_path_factory.mktemp("lists"))
