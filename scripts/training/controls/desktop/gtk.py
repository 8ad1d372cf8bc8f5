"""Draws GTK windows under many themes: made-up ones, and LibreOffice's own dialogs. Runs in the system's Python."""

from collections.abc import Iterator
from pathlib import Path

import gi

from scripts.training.controls import words
from scripts.training.controls.desktop.windows import FONTS, WINDOWS_PER_THEME, Windows, arguments, mark, report

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

THEMES = [
    *["Adwaita", "Adwaita", "Adwaita", "HighContrast", "Arc", "Breeze", "Greybird", "Materia", "Materia-compact"],
    *["Numix", "Yaru", "Yaru-blue"],
]
DIALOGS = Path("/usr/lib/libreoffice/share/config/soffice.cfg")
FEWEST_DIALOG_CONTROLS = 6
LARGEST_PX = 1400


def holding(container: Gtk.Container, *children: Gtk.Widget) -> Gtk.Container:
    for child in children:
        container.add(child)
    return container


def descendants(widget: Gtk.Widget) -> Iterator[Gtk.Widget]:
    yield widget
    children = []
    if isinstance(widget, Gtk.Container):
        widget.forall(children.append)
    for child in children:
        yield from descendants(child)


class GtkWindows(Windows):
    def label(self, text):
        return Gtk.Label(label=text, xalign=self.chance(0.1))

    def entry(self):
        entry = Gtk.SearchEntry() if self.chance(0.1) else Gtk.Entry(visibility=self.chance(0.9))
        entry.props.xalign = self.chance(0.1)
        entry.props.height_request = self.random.randint(36, 60) if self.chance(0.2) else -1
        if self.chance(0.25):
            entry.set_icon_from_icon_name(
                1, self.random.choice(["edit-clear", "edit-find", "view-refresh"]) + "-symbolic"
            )
        return entry

    def spin(self):
        return Gtk.SpinButton.new_with_range(0, self.random.choice([9, 99, 9999]), self.random.choice([1, 1, 0.1]))

    def combo(self):
        return Gtk.ComboBoxText.new_with_entry() if self.chance(0.2) else Gtk.ComboBoxText()

    def slider(self):
        if self.chance(0.6):
            return Gtk.Switch(active=self.chance(0.5), halign=Gtk.Align.START, valign=Gtk.Align.CENTER)
        return Gtk.Scale(adjustment=Gtk.Adjustment(value=self.random.random(), upper=1), width_request=140)

    def progress(self):
        return Gtk.ProgressBar(fraction=self.random.random())

    def button(self, text, icon):
        button = (Gtk.ToggleButton if self.chance(0.2) else Gtk.Button)(label=text or None, always_show_image=True)
        if icon:
            button.set_image(Gtk.Image(icon_name=icon + "-symbolic" * self.chance(0.6)))
        button.get_style_context().add_class(self.random.choice(["suggested-action", "destructive-action", *"-" * 12]))
        return button

    def toggle(self, kind, text):
        return (Gtk.CheckButton if kind == "checkbox" else Gtk.RadioButton)(label=text or None)

    def area(self):
        view = Gtk.TextView(wrap_mode=Gtk.WrapMode.WORD)
        view.get_buffer().set_text(words.sentence(self.random, 0, 30))
        return holding(
            Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN, height_request=self.random.randint(60, 130)), view
        )

    def table(self, rows):
        store = Gtk.ListStore(*[str] * len(rows[0]))
        for row in rows:
            store.append(row)
        view = Gtk.TreeView(
            model=store, headers_visible=self.chance(0.7), enable_grid_lines=self.random.choice([0, 0, 3])
        )
        for column in range(len(rows[0])):
            view.append_column(
                Gtk.TreeViewColumn(self.random.choice(words.LABELS), Gtk.CellRendererText(), text=column)
            )
        view.get_selection().select_path(self.random.randrange(4))
        return holding(Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN, height_request=130, width_request=220), view)

    def row(self, children, fill=False):
        box = Gtk.Box(spacing=self.random.choice([2, 4, 6, 12]))
        for child in children:
            box.pack_start(child, fill, fill, 0)
        return box

    def column(self, children):
        return holding(
            Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=self.random.choice([0, 4, 8]), margin=4), *children
        )

    def form(self, pairs):
        grid = Gtk.Grid(row_spacing=self.random.choice([2, 6, 10]), column_spacing=self.random.choice([6, 12]))
        for row, (label, control) in enumerate(pairs):
            control.set_hexpand(True)
            grid.attach(label, 0, row, 1, 1)
            grid.attach(control, 1, row, 1, 1)
        return grid

    def group(self, title, child):
        child.props.margin = 8
        return holding(Gtk.Frame(label=title, shadow_type=self.random.choice([0, 1, 3])), child)

    def tabs(self, names, child):
        book = Gtk.Notebook(tab_pos=self.random.choice([0, 2, 2, 2]))
        shown = self.random.choice(names)
        for name in names:
            book.append_page(child if name == shown else Gtk.Box(), Gtk.Label(label=name))
        book.show_all()
        book.set_current_page(names.index(shown))
        return book

    def menu_bar(self, names):
        if self.chance(0.4):
            return holding(Gtk.HeaderBar(title=names[0], show_close_button=False), self.action(), self.action())
        return holding(Gtk.MenuBar(), *(Gtk.MenuItem(label=name) for name in names))

    def toolbar(self, icons):
        bar = Gtk.Toolbar(toolbar_style=self.random.choice([0, 0, 2]))
        return holding(bar, *(Gtk.ToolButton(icon_name=icon, label=icon.split("-")[-1].title()) for icon in icons))

    def dialog(self, path: Path) -> Gtk.Widget | None:
        """The inside of one of LibreOffice's dialogs, unless it needs widgets that only LibreOffice has."""
        builder = Gtk.Builder()
        try:
            builder.add_from_file(str(path))
        except GLib.Error:
            return None
        roots = [item for item in builder.get_objects() if isinstance(item, Gtk.Container) and not item.get_parent()]
        root = max(roots, key=lambda widget: len(list(descendants(widget))))
        if isinstance(window := root, Gtk.Window):
            window.remove(root := window.get_child())
        root.show()
        return root

    def use(self, root: Gtk.Widget) -> None:
        """Fill in and tick, as somebody who has worked in the window would have."""
        for widget in list(descendants(root)):
            if isinstance(widget, Gtk.ComboBoxText):
                widget.append_text(self.phrase())
                widget.set_active(0)
            elif isinstance(widget, Gtk.SpinButton):
                widget.set_text(words.number(self.random))
            elif isinstance(widget, Gtk.Entry) and not widget.get_ancestor(Gtk.ComboBox):
                widget.props.text, widget.props.placeholder_text = self.content()
                widget.select_region(0, -1 * self.chance(0.1))
            elif isinstance(widget, Gtk.RadioButton) and self.chance(0.5):
                widget.join_group(Gtk.RadioButton())
            elif isinstance(widget, Gtk.ToggleButton) and not widget.get_ancestor(Gtk.ComboBox):
                widget.set_active(self.chance(0.5))
            if isinstance(widget, Gtk.ComboBox | Gtk.Entry | Gtk.Button) and self.chance(0.18):
                widget.set_sensitive(False)


def box_of(widget: Gtk.Widget) -> tuple[int, int, int, int]:
    x, y = widget.translate_coordinates(widget.get_toplevel(), 0, 0)
    return x, y, x + widget.get_allocated_width(), y + widget.get_allocated_height()


def text_in(entry: Gtk.Entry) -> Iterator[dict]:
    (x, y, _, _), area = box_of(entry), entry.get_text_area()
    role = "placeholder" if not entry.get_text() else "value" if entry.get_visibility() else "masked"
    yield mark(role, (x + area.x, y + area.y + 3, x + area.x + area.width, y + area.y + area.height - 3), fit="ink")


def marks_of(widget: Gtk.Widget) -> Iterator[dict]:
    box, state = box_of(widget), ["disabled"] * (not widget.is_sensitive())
    in_combo = not isinstance(widget, Gtk.ComboBox) and widget.get_ancestor(Gtk.ComboBox)
    if isinstance(widget, Gtk.ComboBox):
        yield mark("select", box, state, fit="face")
    elif isinstance(widget, Gtk.CellView):
        yield mark("value", box, fit="ink")
    elif isinstance(widget, Gtk.Entry):
        yield from [] if in_combo else [mark("input", box, state, fit="face")]
        yield from text_in(widget)
    elif isinstance(widget, Gtk.CheckButton) and widget.get_mode():
        child = widget.get_child()
        right = box_of(child)[0] if child and child.get_mapped() else box[0] + 30
        kind = "radio" if isinstance(widget, Gtk.RadioButton) else "checkbox"
        state += ["checked" if widget.get_active() else "unchecked"]
        yield mark("ignore" if widget.get_inconsistent() else kind, (*box[:2], right, box[3]), state, fit="tick")
    elif isinstance(widget, Gtk.Switch):
        yield mark("switch", box, [*state, "checked" if widget.get_active() else "unchecked"], fit="face")
    elif isinstance(widget, Gtk.Button) and widget.get_relief() == Gtk.ReliefStyle.NONE:
        yield mark("ignore" if isinstance(widget, Gtk.ToggleButton) else "maybe", box)
    elif isinstance(widget, Gtk.Button) and not in_combo:
        heads_a_column = widget.get_ancestor(Gtk.TreeView)
        yield mark("lookalike", box) if heads_a_column else mark("button", box, state, label="", fit="face")
    elif isinstance(widget, Gtk.Label):
        book = widget.get_parent()
        is_tab = isinstance(book, Gtk.Notebook)
        current = is_tab and book.get_tab_label(book.get_nth_page(book.get_current_page())) is widget
        yield mark("tab" if is_tab else "text", box, ["selected"] * current, fit="ink")
    elif isinstance(widget, Gtk.Image):
        yield mark("icon", box, fit="ink")
    elif isinstance(widget, Gtk.TextView):
        yield mark("input", box_of(widget.get_parent()), state, fit="face")
        yield mark("ignore_text", box)
    elif isinstance(widget, Gtk.TreeView):
        # An empty list cannot be told from an empty text area.
        yield mark("backdrop" if len(widget.get_model() or ()) else "ignore", box)
    elif isinstance(widget, Gtk.IconView | Gtk.DrawingArea):
        yield mark("ignore", box)


def shoot(root: Gtk.Widget, path: Path, spare_px: int) -> None:
    window = holding(Gtk.OffscreenWindow(border_width=6), root)
    wide = root.get_preferred_width()[1]
    if max(wide, root.get_preferred_height()[1]) < LARGEST_PX:
        window.set_default_size(wide + spare_px, -1)
        window.show()
        while Gtk.events_pending():
            Gtk.main_iteration()
        window.get_window().process_updates(True)
        window.get_pixbuf().savev(str(path), "png", ["compression"], ["1"])
        report(path, [one for widget in descendants(root) if widget.get_mapped() for one in marks_of(widget)], "gtk")
    window.destroy()


def main() -> None:
    folder, _, count, random = arguments()
    windows, settings = GtkWindows(random), Gtk.Settings.get_default().props
    settings.gtk_enable_animations = False
    kinds = ("GtkEntry", "GtkSpinButton", "GtkComboBoxText", "GtkCheckButton", "GtkRadioButton")
    files = sorted(DIALOGS.glob("**/*.ui"))
    dialogs = [file for file in files if sum(map(file.read_text().count, kinds)) >= FEWEST_DIALOG_CONTROLS]
    for number in range(count):
        if number % WINDOWS_PER_THEME == 0:
            settings.gtk_theme_name = random.choice(THEMES)
            settings.gtk_application_prefer_dark_theme = windows.chance(0.3)
            settings.gtk_font_name = f"{random.choice(FONTS)} {random.choice([9, 10, 10, 11, 11, 12])}"
        root = windows.dialog(random.choice(dialogs)) if dialogs and windows.chance(0.4) else None
        if root is None:
            (root := windows.window()).show_all()
        windows.use(root)
        shoot(root, folder / f"gtk-{number:04}.png", random.choice([0, 0, 80, 250]))


if __name__ == "__main__":
    main()
