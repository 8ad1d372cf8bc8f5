"""How public CSS kits have their controls written."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from scripts.training.controls.web.kits import files


@dataclass(frozen=True)
class Skin:
    """HTML patterns: {a} stands for attributes, {t} for words, {k} for checkbox or radio, and {i} for an id."""

    sheets: dict[str, str] = field(default_factory=dict)  # globs by package, from which one theme is drawn
    buttons: tuple[str, ...] = ("",)
    input: str = "<input {a}>"
    area: str = "<textarea {a}>{t}</textarea>"
    select: str = "<select {a}>{t}</select>"
    tick: str = "<label><input type={k} {a}> {t}</label>"
    switch: str = ""
    root: tuple[str, ...] = ("",)  # attributes of <html> and <body>
    badge: tuple[str, ...] = ()
    pieces: tuple[str, ...] = ()  # the kit's other components, which are not controls
    base: dict[str, str] = field(default_factory=dict)  # a sheet that the theme is laid over
    head: str = ""


def classes(prefix: str, variants: str) -> tuple[str, ...]:
    return tuple(f"{prefix} {variant.strip()}" for variant in variants.split(","))


def fields(text: str, select: str, area: str = "") -> dict[str, str]:
    return {
        "input": f'<input class="{text}" {{a}}>',
        "area": f'<textarea class="{area or text}" {{a}}>{{t}}</textarea>',
        "select": f'<select class="{select}" {{a}}>{{t}}</select>',
    }


def labelled(outer: str, box: str, label: str, kind: str = "{k}") -> str:
    control = f'<input class="{box}" type={kind} id={{i}} {{a}}>'
    return f'<div class="{outer}">{control}<label class="{label}" for={{i}}>{{t}}</label></div>'


def spans(prefix: str, variants: str) -> tuple[str, ...]:
    return tuple(f'<span class="{names}">{{t}}</span>' for names in classes(prefix, variants))


def nested(label: str, control: str, face: str) -> str:
    return f'<label class="{label}"><input class="{control}" type={{k}} {{a}}><span class="{face}"></span>{{t}}</label>'


TONES = ("primary", "secondary", "success", "danger", "warning", "info", "dark", "light")
NAV = "<a href=# role=tab class='nav-link active'>{t}</a>" + "<a href=# role=tab class=nav-link>{t}</a>" * 2
BOOTSTRAP = Skin(
    {"bootswatch@5.3.8": "dist/*/bootstrap.min.css"},
    tuple(
        f"btn btn-{look}{tone} {size}" for look in ("", "", "outline-") for tone in TONES for size in ("", "", "btn-sm")
    ),
    **fields("form-control", "form-select"),
    tick=labelled("form-check", "form-check-input", "form-check-label"),
    switch=labelled("form-check form-switch", "form-check-input", "form-check-label", "checkbox"),
    root=("", "", "", "data-bs-theme=dark"),
    badge=tuple(
        span for tone in TONES for span in spans(f"badge text-bg-{tone} badge-{tone}", ", rounded-pill badge-pill")
    ),
    pieces=(
        f"<div class='nav nav-pills'>{NAV}</div>",
        f"<div class='nav nav-tabs'>{NAV}</div>",
        f"<div class=list-group>{'<div class=list-group-item>{t}</div>' * 3}</div>",
        "<div class=list-group><a class='list-group-item active'>{t}</a><a class=list-group-item>{t}</a></div>",
        "<div class=input-group><span class=input-group-text>{t}</span><input class=form-control></div>",
        "<div class=card><div class=card-header>{t}</div><div class=card-body>{t}</div></div>",
        f"<ol class=breadcrumb>{'<li class=breadcrumb-item><a href=#>{t}</a>' * 3}</ol>",
        "<div class='alert alert-info'>{t} {t} {t}</div>",
    ),
)
BOOTSTRAP_4 = replace(
    BOOTSTRAP,
    sheets={"shards-ui@3.0.0": "dist/css/shards.min.css", "mdbootstrap@4.20.0": "css/mdb.min.css"},
    base={"bootstrap@4.6.2": "dist/css/bootstrap.min.css"},
    **fields("form-control", "custom-select"),
    tick=labelled("custom-control custom-{k}", "custom-control-input", "custom-control-label"),
    switch="",
    root=("",),
)
BOOTSTRAP_THEMES = {
    "@adminkit/core@3.5.0": "dist/css/app.css",
    "@tabler/core@1.6.1": "dist/css/tabler.min.css",
    "halfmoon@2.0.2": "css/halfmoon.min.css",
    "mdb-ui-kit@9.3.0": "css/mdb.min.css",
}
BULMA = Skin(
    {"bulma@1.0.4": "css/bulma.min.css", "bulmaswatch@0.8.1": "*/bulmaswatch.min.css"},
    classes("button", ", is-primary, is-link, is-danger, is-light, is-info is-outlined, is-rounded, is-small"),
    **fields("input", "", "textarea") | {"select": "<div class=select><select {a}>{t}</select></div>"},
    badge=spans("tag", ", is-primary, is-warning, is-info is-light, is-dark is-rounded"),
)
RETRO = Skin({"98.css@0.1.21": "dist/98.css"}, tick=labelled("field-row", "", ""), root=("style=background:silver",))
CLASSLESS = {
    "milligram@1.4.1": "dist/milligram.min.css",
    "terminal.css@0.7.5": "dist/terminal.min.css",
    "water.css@2.1.1": "out/*.min.css",
}
KIT_SKINS = [
    *[BOOTSTRAP] * 8,
    *[replace(BOOTSTRAP, sheets=BOOTSTRAP_THEMES)] * 3,
    BOOTSTRAP_4,
    replace(BOOTSTRAP_4, sheets={"icheck-bootstrap@3.0.1": "*.min.css"}, tick=labelled("icheck-primary", "", "")),
    *[BULMA] * 2,
    *[Skin(CLASSLESS)] * 2,
    Skin({"foundation-sites@6.9.0": "dist/css/foundation.min.css"}, classes("button", ", secondary, alert, hollow")),
    Skin(
        {"purecss@3.1.0": "build/pure-min.css"},
        classes("pure-button", ", pure-button-primary"),
        root=("class=pure-form",),
    ),
    Skin(
        {"@picocss/pico@2.1.1": "css/pico.[b-z][a-z][a-z]*[a-z].min.css"},
        ("", "secondary", "outline", "contrast"),
        switch="<label><input type=checkbox role=switch {a}> {t}</label>",
        root=("", "data-theme=dark"),
    ),
    Skin(
        {"muicss@0.10.3": "dist/css/mui.min.css"},
        classes("mui-btn", "mui-btn--primary, mui-btn--raised, mui-btn--danger"),
        input="<div class=mui-textfield><input {a}></div>",
        area="<div class=mui-textfield><textarea {a}>{t}</textarea></div>",
        select="<div class=mui-select><select {a}>{t}</select></div>",
    ),
    Skin(
        {"materialize-css@1.0.0": "dist/css/materialize.min.css"},
        classes("btn", ", red, blue, btn-small"),
        **fields("", "browser-default", "materialize-textarea"),
        tick="<label><input class='filled-in with-gap' type={k} {a}><span>{t}</span></label>",
        switch="<div class=switch><label>{t}<input type=checkbox {a}><span class=lever></span></label></div>",
        badge=spans("chip", ""),
    ),
    Skin(
        {"@blueprintjs/core@6.20.0": "lib/css/blueprint.css"},
        classes("bp6-button", ", bp6-intent-primary, bp6-intent-danger, bp6-outlined"),
        **fields("bp6-input", "bp6-input"),
        tick=nested("bp6-control bp6-{k}", "", "bp6-control-indicator"),
        badge=spans("bp6-tag", ", bp6-minimal, bp6-intent-success bp6-round"),
    ),
    Skin(
        {"carbon-components@10.58.12": "css/carbon-components.min.css"},
        classes("bx--btn", "bx--btn--primary, bx--btn--secondary, bx--btn--tertiary, bx--btn--danger bx--btn--sm"),
        **fields("bx--text-input", "bx--text-input", "bx--text-area"),
        badge=spans("bx--tag", "bx--tag--red, bx--tag--blue, bx--tag--gray"),
    ),
    Skin(
        {"govuk-frontend@6.6.0": "dist/govuk/govuk-frontend.min.css"},
        classes("govuk-button", ", govuk-button--secondary, govuk-button--warning"),
        **fields("govuk-input", "govuk-select", "govuk-textarea"),
        badge=spans("govuk-tag", ", govuk-tag--green, govuk-tag--grey"),
    ),
    Skin(
        {"@uswds/uswds@3.14.0": "dist/css/uswds.min.css"},
        classes("usa-button", ", usa-button--secondary, usa-button--outline, usa-button--base"),
        **fields("usa-input", "usa-select", "usa-textarea"),
        tick=labelled("usa-{k}", "usa-{k}__input", "usa-{k}__label"),
        badge=spans("usa-tag", ""),
    ),
    Skin(
        {"patternfly@3.59.5": "dist/css/patternfly.min.css", "bootflat@2.0.4": "css/site.min.css"},
        classes("btn", "btn-default, btn-primary, btn-danger, btn-default btn-sm"),
        **fields("form-control", "form-control"),
        badge=spans("label", "label-default, label-success, label-warning"),
    ),
    Skin(
        {"uikit@3.25.25": "dist/css/uikit.min.css"},
        classes("uk-button", "uk-button-default, uk-button-primary, uk-button-secondary, uk-button-danger"),
        **fields("uk-input", "uk-select", "uk-textarea"),
        tick="<label><input class=uk-{k} type={k} {a}> {t}</label>",
        badge=spans("uk-label", ", uk-label-success, uk-label-danger"),
    ),
    Skin(
        {"daisyui@5.8.1": "daisyui.css"},
        classes("btn", ", btn-primary, btn-neutral, btn-outline, btn-soft btn-accent, btn-sm"),
        **fields("input", "select", "textarea"),
        tick="<label><input class={k} type={k} {a}> {t}</label>",
        switch="<label><input class=toggle type=checkbox {a}> {t}</label>",
        root=("", "data-theme=dark"),
        badge=spans("badge", "badge-primary, badge-outline, badge-soft badge-info"),
    ),
    *[
        Skin(
            {"basecoat-css@1.0.2": "dist/basecoat-[lmnrsv]*.cdn.min.css"},
            ("btn",),
            **fields("input", "select", "textarea"),
            tick="<label class=label><input class=input type={k} {a}>{t}</label>",
            switch="<label class=label><input class=input role=switch type=checkbox {a}>{t}</label>",
            root=("", "", "class=dark"),
            badge=spans("badge", ""),
        )
    ]
    * 2,
    Skin(
        {"antd@4.24.16": "dist/antd*[dtk].min.css"},
        classes("ant-btn", ", ant-btn-primary, ant-btn-dashed, ant-btn-dangerous, ant-btn-primary ant-btn-sm"),
        **fields("ant-input", "ant-input"),
        badge=spans("ant-tag", ", ant-tag-blue, ant-tag-green, ant-tag-red"),
    ),
    Skin(
        {"element-theme-chalk@2.15.14": "lib/index.css"},
        classes("el-button", ", el-button--primary, el-button--success is-plain, el-button--small is-round"),
        **fields("el-input__inner", "el-input__inner", "el-textarea__inner"),
        badge=spans("el-tag el-tag--small", ", el-tag--success, el-tag--dark"),
    ),
    Skin(
        {"@primer/css@22.3.2": "dist/primer.css", "papercss@1.9.2": "dist/paper.min.css"},
        classes("btn", ", btn-primary, btn-sm, btn-danger"),
        **fields("form-control", "form-select"),
    ),
    RETRO,
    replace(
        RETRO,
        sheets={"xp.css@0.3.0": "dist/XP.css", "7.css@0.21.1": "dist/7.css"},
        root=("style=background:#ece9d8", "style=background:#f0f0f0"),
    ),
    *[Skin(root=("", "", "style=color-scheme:dark"))] * 6,  # the browser's own controls
]


def link(sheet: Path) -> str:
    return f'<link rel=stylesheet href="{sheet.as_uri()}">'


def kit_skin(random: Random, kits: Path) -> Skin:
    skin = random.choice(KIT_SKINS)
    sheets = [random.choice(files(kits, choice)) for choice in (skin.base, skin.sheets) if choice]
    return replace(skin, head="".join(map(link, sheets)))
