"""A stand-in for the page."""

import json


class Page:
    """Keeps what the host asks of it. Pages that are given one dict share their localStorage."""

    def __init__(self, saved=None):
        self.saved = {} if saved is None else saved
        self.is_full = False
        self.sounds = []
        self.messages = []
        self.notices = []
        self.typing = None

    def place(self, *box):
        self.box = box

    def draw(self, frame):
        self.frame = frame

    def sound(self, action, id, path, volume, loop, is_music, serial, pitch, pan, gain):
        self.sounds.append((action, path, loop))

    def is_paused(self):
        return True

    def stored_keys(self):
        return json.dumps(list(self.saved))

    def load(self, key):
        return self.saved.get(key)

    def save(self, key, text):
        if not self.is_full:
            self.saved[key] = text
        return not self.is_full

    def remove(self, key):
        del self.saved[key]

    def notice(self, text):
        self.notices.append(text)

    def open_typing(self, text, label):
        self.typing = (text, label)

    def close_typing(self):
        self.typing = None

    def ended(self):
        self.messages.append("ended")

    def crashed(self, details, message):
        self.messages.append(details)
