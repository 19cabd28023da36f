"""Between Telegram's messages and the bot's own: what to take in, and how much fits in one."""

import re

from aiogram.types import Message, User

from arena.play.language import code_of
from arena.play.telegram.conversation import ALIASES, MENU
from arena.play.telegram.records import IncomingMessage, Migration
from arena.support.text import printable

# Far longer than any command or code.
_KEPT_CHARACTERS = 200
MESSAGE_LIMIT = 4096
_AFTER_A_NAME = ",:;.!?…—–-"


def understood(update_id: int, message: Message, me: User) -> IncomingMessage | Migration | None:
    """Return the message, or None if it is not the bot's business."""
    chat, user = message.chat, message.from_user
    if message.migrate_to_chat_id:
        return Migration(chat.id, message.migrate_to_chat_id)
    if message.migrate_from_chat_id:
        return Migration(message.migrate_from_chat_id, chat.id)
    # An anonymous administrator writes as the chat, under a placeholder bot's name.
    sender = message.sender_chat or (user if user and not user.is_bot else None)
    text = _addressed_text(message, me)
    if sender is None or text is None:
        return None
    return IncomingMessage(
        update_id,
        chat.id,
        sender.id,
        message.message_id,
        message.message_thread_id if message.is_topic_message else None,
        chat.type == "private",
        code_of(user.language_code if user else None),
        int(message.date.timestamp()),
        printable(text[:_KEPT_CHARACTERS]),
    )


def _addressed_text(message: Message, me: User) -> str | None:
    """Return the text without the bot's name, if it is for the bot. In a group most is not."""
    text, name = (message.text or "").strip(), (me.username or "").lower()
    mention = re.match(rf"@{re.escape(name)}(?:[\s{_AFTER_A_NAME}]+|$)", text, re.IGNORECASE)
    if mention:
        text = text[mention.end() :] or "/help"
    first, *rest = text.split() or [""]
    direct = message.chat.type == "private" or mention is not None
    if first.startswith("/"):
        command, _, addressee = first[1:].lower().partition("@")
        ours = addressee == name if addressee else direct or command in (*MENU, *ALIASES)
        return " ".join([f"/{command}", *rest]) if ours else None
    quoted = message.reply_to_message
    replies_to_us = first and quoted and quoted.from_user and quoted.from_user.id == me.id
    return " ".join([first, *rest]) if direct or replies_to_us else None


def pieces(text: str) -> list[str]:
    """Split a text into messages within the limit, between lines where possible."""
    found = []
    while text := text.strip():
        # Counted in UTF-16 units, the stricter of the ways to read the limit.
        head = text.encode("utf-16-le")[: 2 * MESSAGE_LIMIT].decode("utf-16-le", "ignore")
        if head != text:
            head = head.rpartition("\n")[0] or head
        found.append(head)
        text = text[len(head) :]
    return found
