"""An icon's class, from the name that its set gives it."""


def _words(text: str) -> set[str]:
    return set(text.split())


STYLE_WORDS = _words(
    "outline outlined fill filled solid line regular bold thin light linear rounded round sharp baseline o alt stroke "
    "small sm md lg big large mini micro medium ltr f s simple"
)
FRAME_WORDS = {"circle", "circled", "square"}
# Classes that keep their name inside a ring or a square.
FRAMED = _words(
    "close more add user help info warning check play pause minus left right up down edit clock download upload"
)
# These words reverse or change what an icon means: a crossed-out bell is not `notifications`.
CHANGING_WORDS = _words("off slash slashed disabled plus add minus remove x xmark times dismiss delete broken")


def _pointing(*ways: str) -> str:
    shapes = ("arrow", "chevron", "caret", "angle", "arrow-narrow", "arrow-long", "keyboard-arrow", "nav-arrow")
    return (
        " ".join(f"{shape}-{way}" for shape in (*shapes, "arrow-drop", "arrow-short") for way in ways) + f" {ways[0]}"
    )


# The words of a name may stand in any order.
SYNONYMS = {
    "search": "search magnify magnifying-glass magnifier magnifer",
    "settings": "settings setting gear cog cog-tooth gear-six setting-two",
    "close": "close x xmark x-mark times dismiss multiply",
    "menu": "menu bars hamburger-menu menu-burger navicon three-bars dehaze bars-three",
    "more": "more more-vertical more-horizontal more-horiz more-vert dots dots-vertical dots-horizontal dots-three "
    "dots-three-vertical ellipsis ellipsis-vertical ellipsis-horizontal ellipsis-h ellipsis-v kebab-horizontal "
    "kebab-vertical overflow-menu-vertical overflow-menu-horizontal menu-dots menu-kebab menu-meatball",
    "add": "add plus",
    "edit": "edit pencil pen edit-pencil pen-to create mode-edit compose",
    "delete": "delete trash trash-can trash-bin bin trash-bin-minimalistic",
    "user": "user person account user-avatar avatar",
    "home": "home house house-chimney",
    "notifications": "bell notification notifications notifications-none bell-ring bell-ringing notifications-active",
    "help": "help question question-mark",
    "info": "info information",
    "warning": "warning alert-triangle exclamation-triangle warning-triangle warning-amber danger-triangle alert "
    "exclamation error exclamation-mark report-problem alert-octagon danger",
    "check": "check checkmark check-mark tick done",
    "download": "download arrow-down-tray arrow-download cloud-download cloud-arrow-down get-app download-minimalistic",
    "copy": "copy content-copy duplicate document-duplicate clone file-copy document-copy",
    "refresh": "refresh reload sync arrow-path arrows-rotate arrow-clockwise arrows-clockwise arrow-sync autorenew "
    "rotate-cw refresh-cw refresh-ccw arrow-rotate-right renew restart cached refresh-double",
    "filter": "filter funnel filter-list",
    "calendar": "calendar calendar-days calendar-month calendar-today calendar-blank calendar-event calendar-date "
    "calendar-week calendar-day calendar-dots calendar-range date-range event today",
    "lock": "lock lock-closed locked lock-keyhole padlock lock-key lock-on",
    "eye": "eye visibility eye-open show preview-open remove-red-eye",
    "star": "star star-border star-full star-empty grade star-rate",
    "heart": "heart favorite-border",
    "mail": "mail envelope email envelope-closed",
    "play": "play play-arrow media-play player-play",
    "folder": "folder folder-open folder-closed folder-opened",
    "link": "link chain insert-link",
    "cart": "cart shopping-cart",
    "left": _pointing("left", "back", "back-ios") + " navigate-before menu-left",
    "right": _pointing("right", "forward", "forward-ios") + " navigate-next menu-right",
    "up": _pointing("up", "upward", "top") + " expand-less menu-up",
    "down": _pointing("down", "downward", "bottom") + " expand-more menu-down",
    "upload": "upload arrow-up-tray arrow-upload cloud-upload cloud-arrow-up upload-minimalistic",
    "share": "share share-nodes share-network share-social share-android share-variant",
    "logout": "logout log-out sign-out right-from-bracket arrow-right-from-bracket",
    "minus": "minus subtract dash",
    "pause": "pause media-pause player-pause",
    "clock": "clock time access-time",
    "phone": "phone call telephone",
    "chat": "chat comment message chat-bubble message-circle message-square chat-dots comment-dots message-dots "
    "chat-bubble-left chat-bubble-oval-left chat-text comment-text message-text chatbubble chatbox chat-circle",
    "image": "image photo picture",
    "camera": "camera photo-camera",
    "file": "file document file-text document-text file-lines description insert-drive-file file-document",
    "save": "save floppy-disk content-save device-floppy diskette",
    "print": "print printer",
    "bookmark": "bookmark bookmark-border",
    "location": "map-pin map-marker location-on location-dot location-pin location-marker place map-point location",
    "globe": "globe earth world global",
    "send": "send paper-plane paper-airplane paper-plane-tilt paper-plane-right",
    "attachment": "attachment paperclip paper-clip attach attach-file",
    "external_link": "external-link open-in-new arrow-square-out arrow-up-right-from-square "
    "arrow-top-right-on-square launch",
    "unlock": "unlock lock-open unlocked lock-keyhole-open",
    "eye_off": "eye-off eye-slash visibility-off eye-invisible view-off hide eye-closed",
    "grid": "grid apps squares-2x2 grid-view layout-grid view-grid th-large squares-four",
    "list": "list list-ul list-bullet list-bullets list-unordered format-list-bulleted list-bulleted",
    "sun": "sun sunny mode-day weather-sunny",
    "moon": "moon dark-mode",
    "users": "users people user-group user-multiple account-multiple",
    "sliders": "sliders tune adjustments adjustments-horizontal adjustments-vertical sliders-horizontal sliders-h",
    "fullscreen": "fullscreen full-screen arrows-pointing-out arrows-out corners-out arrows-maximize",
    "microphone": "microphone mic",
    "flag": "flag",
    "tag": "tag pricetag price-tag",
    "power": "power power-off power-settings-new shut-down",
    "code": "code code-slash code-bracket",
}
# Names that stand for one of the classes in some sets and for something else in others.
VAGUE_WORDS = _words(
    "favorite favourite like remove view expand collapse undo redo rotate repeat loop replay history login exit enter "
    "export import triangle forward back next previous reorder drag grip justify align hamburger navigation options "
    "schedule date checkbox success write letter zoom find gears cogs preferences config configuration sort contact "
    "bubble chat comment message note page paper doc pin marker language public web dashboard category label sell "
    "brightness night open maximize share reply east west north south direction rule attention caution about faq "
    "support unknown issue report love rate face identity me trolley grocery buy inbox post sms forum gallery group "
    "team table window widget app https password secure security visible alarm timer watch recent pending restore "
    "reset update cycle loading spinner counterclockwise clockwise ccw cw checked verified task approve profile "
    "cancel clear confirm ok done plus add close x cross minus check chevron caret angle"
)

# Where a set uses a common name for another picture. None: leave it out.
EXCEPTIONS: dict[str, dict[str, str | None]] = {
    "fluent": {"alert": "notifications", "navigation": "menu", "phone": ""},
    "ph": {"list": "menu", "hamburger": ""},
    "ic": {"filter": None, "power": "", "camera": "", "house": None, "more": ""},
    "material-symbols": {"filter": None, "power": "", "camera": "", "house": None, "more": ""},
    "mdi": {"more": ""},
    "simple-icons": {"x": None},
}

_CLASSES = {frozenset(name.split("-")): label for label, names in SYNONYMS.items() for name in names.split()}
_CLASS_WORDS = {name for names in SYNONYMS.values() for name in names.split() if "-" not in name}


def label_of(icon_set: str, name: str) -> str | None:
    """A class, "" for any other picture, or None where the name leaves it open."""
    if name[0].isdigit():
        return None
    words = [word for word in name.split("-") if word not in STYLE_WORDS and not word.isdigit()]
    if (plain := "-".join(words)) in EXCEPTIONS.get(icon_set, {}):
        return EXCEPTIONS[icon_set][plain]
    if label := _CLASSES.get(frozenset(words)):
        return label
    if not (core := [word for word in words if word not in FRAME_WORDS]):
        return ""
    if label := _CLASSES.get(frozenset(core)):
        return label if label in FRAMED else None
    if core[0] in _CLASS_WORDS and CHANGING_WORDS.intersection(core[1:]):
        return ""
    if core[0] in ("arrow", "arrows"):
        slanting = {"up", "down", "top", "bottom"}.intersection(core) and {"left", "right"}.intersection(core)
        return "" if slanting and len(core) == 3 else None
    return None if core[0] in _CLASS_WORDS | VAGUE_WORDS or len(core[0]) == 1 else ""
