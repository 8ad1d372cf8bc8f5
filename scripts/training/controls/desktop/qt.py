"""Draws made-up Qt windows in many styles. Runs in the system's Python."""

import os
from collections.abc import Iterator
from pathlib import Path

from PyQt5 import QtWidgets as Q
from PyQt5.QtCore import QPoint, QRect, Qt
from PyQt5.QtGui import QColor, QFont, QIcon, QPalette

from scripts.training.controls import words
from scripts.training.controls.desktop.windows import FONTS, WINDOWS_PER_THEME, Windows, arguments, mark, report

STYLES = [*["Fusion"] * 7, "Windows", "Windows", "Adwaita", "Adwaita-Dark", "cleanlooks", "plastique", *["kvantum"] * 6]
KVANTUM_THEMES = Path("/usr/share/Kvantum")
# Flat and square, as on Windows 10 and 11.
FLAT = """
QPushButton {{ border: 1px solid {edge}; border-radius: {corner}px; background: {fill}; padding: 3px 14px }}
QLineEdit, QTextEdit {{ border: 1px solid {edge}; border-bottom-color: #7a7a7a; border-radius: {corner}px;
  padding: 2px }}
"""


def laid_out(layout: Q.QLayout, children: list[Q.QWidget], widget: Q.QWidget | None = None) -> Q.QWidget:
    if widget is None:
        widget = Q.QWidget()
        layout.setContentsMargins(0, 0, 0, 0)
    for child in children:
        layout.addWidget(child)
    widget.setLayout(layout)
    return widget


class QtWindows(Windows):
    def usable(self, widget):
        widget.setEnabled(self.chance(0.82))
        return widget

    def label(self, text):
        return Q.QLabel(text)

    def entry(self):
        text, hint = self.content()
        entry = Q.QLineEdit(text, placeholderText=hint, cursorPosition=0)
        entry.setEchoMode(Q.QLineEdit.Password if self.chance(0.1) else Q.QLineEdit.Normal)
        entry.setAlignment(Qt.AlignRight if self.chance(0.08) else Qt.AlignLeft)
        return self.usable(entry)

    def spin(self):
        most = self.random.choice([9, 9, 99, 999, 99999])
        spin = Q.QDoubleSpinBox(maximum=most) if self.chance(0.2) else Q.QSpinBox(maximum=most)
        spin.setValue(self.random.randint(0, most))
        spin.setSuffix(self.random.choice([" px", " %", " s", *[""] * 9]))
        return self.usable(spin)

    def combo(self):
        combo = Q.QComboBox(editable=self.chance(0.2))
        combo.addItem(self.phrase())
        return self.usable(combo)

    def slider(self):
        return Q.QSlider(Qt.Horizontal, value=self.random.randrange(100), minimumWidth=120)

    def progress(self):
        return Q.QProgressBar(value=self.random.randrange(100))

    def button(self, text, icon):
        small = len(text) < 4 and self.chance(0.6) and not (text and icon)
        button = (Q.QToolButton if small else Q.QPushButton)(text=text, icon=QIcon.fromTheme(icon))
        if text and not small:
            button.setDefault(self.chance(0.1))
        return self.usable(button)

    def toggle(self, kind, text):
        toggle = (Q.QCheckBox if kind == "checkbox" else Q.QRadioButton)(text, autoExclusive=False)
        toggle.setChecked(self.chance(0.5))
        return self.usable(toggle)

    def area(self):
        return Q.QTextEdit(plainText=words.sentence(self.random, 0, 30), maximumHeight=self.random.randint(60, 130))

    def table(self, rows):
        names = self.random.sample(words.LABELS, len(rows[0]))
        if self.chance(0.5):
            view = Q.QTreeWidget(alternatingRowColors=self.chance(0.4), headerHidden=self.chance(0.3))
            view.setHeaderLabels(names)
            view.addTopLevelItems([Q.QTreeWidgetItem(row) for row in rows])
        else:
            view = Q.QTableWidget(len(rows), len(names), selectionBehavior=self.random.choice([0, 1]))
            view.setHorizontalHeaderLabels(names)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    view.setItem(row, column, Q.QTableWidgetItem(cell))
        view.setCurrentIndex(view.model().index(self.random.randrange(4), 0))
        view.setMaximumHeight(self.random.randint(110, 200))
        return view

    def row(self, children, fill=False):
        row = laid_out(Q.QHBoxLayout(), children)
        if not fill:
            row.layout().addStretch()
        return row

    def column(self, children):
        return laid_out(Q.QVBoxLayout(), children)

    def form(self, pairs):
        layout = Q.QFormLayout(verticalSpacing=self.random.choice([3, 6, 6, 10]))
        for pair in pairs:
            layout.addRow(*pair)
        return laid_out(layout, [])

    def group(self, title, child):
        return laid_out(Q.QVBoxLayout(), [child], Q.QGroupBox(title))

    def tabs(self, names, child):
        book, shown = Q.QTabWidget(), self.random.choice(names)
        for name in names:
            book.addTab(laid_out(Q.QVBoxLayout(), [child] * (name == shown), Q.QWidget()), name)
        book.setCurrentIndex(names.index(shown))
        return book

    def menu_bar(self, names):
        bar = Q.QMenuBar()
        for name in names:
            bar.addMenu(name)
        return bar

    def toolbar(self, icons):
        bar = Q.QToolBar(toolButtonStyle=self.random.choice([0, 0, 2, 3]))
        for icon in icons[:5]:
            bar.addAction(QIcon.fromTheme(icon), icon.split("-")[-1].title())
        return bar


def box_of(widget: Q.QWidget, part: QRect | None = None, inset: int = 0) -> tuple[int, int, int, int]:
    part = (part or widget.rect()).translated(widget.mapTo(widget.window(), QPoint()))
    return part.x() + inset, part.y() + inset, part.x() + part.width() - inset, part.y() + part.height() - inset


def toggle_marks(toggle: Q.QAbstractButton, state: list[str]) -> Iterator[dict]:
    option, is_box = Q.QStyleOptionButton(), isinstance(toggle, Q.QCheckBox)
    toggle.initStyleOption(option)
    element = Q.QStyle.SE_CheckBoxIndicator if is_box else Q.QStyle.SE_RadioButtonIndicator
    face = box_of(toggle, toggle.style().subElementRect(element, option, toggle), inset=-2)
    state = [*state, "checked" if toggle.isChecked() else "unchecked"]
    yield mark("checkbox" if is_box else "radio", face, state, fit="tick")
    yield mark("text", (face[2], *box_of(toggle)[1:]), fit="ink")


def marks_of(widget: Q.QWidget) -> Iterator[dict]:
    box, state = box_of(widget), ["disabled"] * (not widget.isEnabled())
    if isinstance(widget, Q.QComboBox):
        yield mark("select", box, state, fit="face")
        option = Q.QStyleOptionComboBox()
        widget.initStyleOption(option)
        text = widget.style().subControlRect(Q.QStyle.CC_ComboBox, option, Q.QStyle.SC_ComboBoxEditField, widget)
        yield mark("value", box_of(widget, text.adjusted(0, 2, -2, -2)), fit="ink")
    elif isinstance(widget, Q.QAbstractSpinBox):
        yield mark("input", box, state, fit="face")
    elif isinstance(widget, Q.QLineEdit):
        framed = not isinstance(widget.parent(), Q.QComboBox | Q.QAbstractSpinBox)
        yield from [mark("input", box, state, fit="face")] * framed
        role = "placeholder" if not widget.text() else "value" if widget.echoMode() == Q.QLineEdit.Normal else "masked"
        yield mark(role, box_of(widget, inset=4 if framed else 1), fit="ink")
    elif isinstance(widget, Q.QCheckBox | Q.QRadioButton):
        yield from toggle_marks(widget, state)
    elif isinstance(widget, Q.QPushButton | Q.QToolButton):
        flat = isinstance(widget.parent(), Q.QToolBar)
        yield mark("maybe", box) if flat else mark("button", box, state, label="", fit="face")
        worded = widget.text() and (
            not isinstance(widget, Q.QToolButton) or widget.toolButtonStyle() or widget.icon().isNull()
        )
        role = "icon" if not worded else "text" if widget.icon().isNull() else "ignore_text"
        yield mark(role, box_of(widget, inset=5), fit="ink")
    elif isinstance(widget, Q.QLabel):
        yield mark("text", box, fit="ink")
    elif isinstance(widget, Q.QTabBar):
        for tab in range(widget.count()):
            yield mark("lookalike", box_of(widget, widget.tabRect(tab)))
            yield mark(
                "tab", box_of(widget, widget.tabRect(tab), 6), ["selected"] * (tab == widget.currentIndex()), fit="ink"
            )
    elif isinstance(widget, Q.QTextEdit):
        yield mark("input", box, state, fit="face")
        yield mark("ignore_text", box)
    elif isinstance(widget, Q.QGroupBox):
        yield mark("backdrop", (*box[:3], box[1] + 2 * widget.fontMetrics().height()))
    elif isinstance(widget, Q.QAbstractItemView | Q.QMenuBar | Q.QProgressBar):
        yield mark("backdrop", box)


def restyle(app: Q.QApplication, windows: QtWindows) -> None:
    random, style = windows.random, windows.random.choice(STYLES)
    theme = random.choice(sorted(KVANTUM_THEMES.iterdir())).name
    (settings := Path(os.environ["HOME"], ".config/Kvantum/kvantum.kvconfig")).parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"[General]\ntheme={theme}\n")
    app.setStyleSheet("")
    app.setStyle(style)
    palette = app.style().standardPalette()
    if style == "Fusion" and windows.chance(0.4):
        palette = QPalette(QColor(random.choice(["#353535", "#2b2e33", "#202020", "#fafafa", "#e4e0d8"])))
        if palette.window().color().lightness() < 128:
            palette.setColor(QPalette.PlaceholderText, QColor("#888"))
    elif style == "Fusion" and windows.chance(0.3):
        app.setStyleSheet(
            FLAT.format(
                edge=random.choice(["#adadad", "#d0d0d0"]),
                corner=random.choice([0, 4]),
                fill=random.choice(["#e1e1e1", "#fdfdfd"]),
            )
        )
    app.setPalette(palette)
    app.setFont(QFont(random.choice(FONTS), random.choice([8, 9, 9, 10, 10, 11, 12])))


def main() -> None:
    folder, _, count, random = arguments()
    app, windows = Q.QApplication([]), QtWindows(random)
    QIcon.setThemeName("Adwaita")
    for number in range(count):
        if number % WINDOWS_PER_THEME == 0:
            restyle(app, windows)
        window = laid_out(Q.QVBoxLayout(), [windows.window()], Q.QWidget())
        window.resize(window.sizeHint().width() + random.choice([0, 0, 100, 300]), window.sizeHint().height())
        window.show()
        app.setActiveWindow(window)
        app.processEvents()
        window.grab().save(str(path := folder / f"qt-{number:04}.png"), quality=80)
        shown = [widget for widget in window.findChildren(Q.QWidget) if widget.isVisible()]
        report(path, [one for widget in shown for one in marks_of(widget)], "qt")
        window.close()


if __name__ == "__main__":
    main()
