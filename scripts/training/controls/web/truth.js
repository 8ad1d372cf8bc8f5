// Runs in the page. Reads from the DOM what a viewer can see: controls, text with its role, icons and images.
() => {
  const css = (el, pseudo) => getComputedStyle(el, pseudo);
  const px = (value) => parseFloat(value) || 0;
  const rect = (r) => [r.left, r.top, r.right, r.bottom];
  const boxOf = (el) => rect(el.getBoundingClientRect());
  const wide = (b) => b[2] - b[0];
  const high = (b) => b[3] - b[1];
  const cut = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const deep = (root) => all("*", root).flatMap((el) => [el, ...(el.shadowRoot ? deep(el.shadowRoot) : [])]);
  const shown = (el) => el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const clear = (colour) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
  const view = [0, 0, innerWidth, innerHeight];

  const clips = new Map();
  const clipOf = (el) => {
    if (!el || el === document.body || el === document.documentElement) return view;
    if (!clips.has(el)) {
      const outer = css(el).position === "fixed" ? view : clipOf(el.parentElement);
      clips.set(el, css(el).overflow === "visible" ? outer : cut(outer, boxOf(el)));
    }
    return clips.get(el);
  };
  const behind = (el) => {
    for (; el; el = el.parentElement) if (!clear(css(el).backgroundColor)) return css(el).backgroundColor;
    return "rgb(255, 255, 255)";
  };
  const painted = (style, back) =>
    (!clear(style.backgroundColor) && style.backgroundColor !== back) ||
    style.backgroundImage !== "none" ||
    /rgba?\((?![^)]*, 0\))/.test(style.boxShadow) ||
    (px(style.borderBottomWidth) > 0 && !clear(style.borderBottomColor) && style.borderBottomColor !== back);
  const hasFace = (el) => painted(css(el), behind(el.parentElement));
  const covered = (el, b) => {
    const top = document.elementFromPoint((b[0] + b[2]) / 2, (b[1] + b[3]) / 2);
    if (!top || top.contains(el) || el.contains(top) || el.parentElement.contains(top)) return false;
    return !clear(behind(top)) && wide(boxOf(top)) > 60;
  };

  const marks = [];
  const mark = (type, el, box, more = {}) => {
    const seen = cut(box, clipOf(el.parentElement));
    if (wide(seen) < 3 || high(seen) < 3) return null;
    const doubtful = covered(el, seen) || (type !== "image" && high(seen) < 0.75 * high(box)) || wide(seen) < 0.3 * wide(box);
    const unsure = ["image", "backdrop", "lookalike"].includes(type) ? "backdrop" : "ignore";
    marks.push({ type: doubtful ? unsure : type, box: seen, state: [], ...more });
    return doubtful ? null : marks.at(-1);
  };
  const statesOf = (el) => [
    ...(el.matches(":disabled, .disabled") ? ["disabled"] : []),
    ...(el === document.activeElement ? ["focused"] : []),
  ];
  const labelOf = (el) => el.labels?.[0]?.innerText.trim() ?? "";

  const pseudoBox = (host, style) => {
    const extra = (a, b) => style.boxSizing === "border-box" ? 0 : px(style[`border${a}Width`]) + px(style[`border${b}Width`]) + px(style[`padding${a}`]) + px(style[`padding${b}`]);
    const [w, h] = [px(style.width) + extra("Left", "Right"), px(style.height) + extra("Top", "Bottom")];
    const move = new DOMMatrix(style.transform);
    let [x, y] = boxOf(host);
    if (style.position === "absolute") {
      const anchor = css(host).position === "static" ? host.offsetParent ?? host : host;
      [x, y] = boxOf(anchor);
      x += anchor.clientLeft + px(style.left);
      y += anchor.clientTop + px(style.top) + px(style.marginTop);
    } else y += (Math.min(high(boxOf(host)), 1.6 * h) - h) / 2;
    x += px(style.marginLeft) + move.e;
    return [x, y + move.f, x + w, y + move.f + h];
  };
  // Kits hide the real checkbox and draw one with a neighbouring element or a pseudo-element.
  const toggleFace = (el) => {
    const fits = (b) => high(b) >= 9 && high(b) <= 44 && wide(b) >= 10 && wide(b) <= 80;
    if (shown(el) && fits(boxOf(el)) && css(el).clip === "auto" && (css(el).appearance !== "none" || hasFace(el))) {
      const [x0, y0, x1, y1] = boxOf(el);
      const spare = css(el).appearance === "none" ? 0 : (y1 - y0 - Math.min(x1 - x0, y1 - y0)) / 2;
      return [x0, y0 + spare, x1, y1 - spare];
    }
    const near = [el.nextElementSibling, ...el.labels, el.parentElement].filter((host) => host && high(boxOf(host)) < 90);
    const found = [];
    for (const host of new Set(near.flatMap((host) => [host, ...all("*", host)]))) {
      if (host === el || !shown(host) || all("input", host.parentElement.contains(el) ? host : host.parentElement).length > 1) continue;
      if (!host.innerText?.trim() && hasFace(host)) found.push(boxOf(host));
      for (const style of [css(host, "::before"), css(host, "::after")]) {
        const drawn = style.content !== "none" && style.display !== "none" && px(style.opacity) > 0.3;
        if (drawn && painted(style, "")) found.push(pseudoBox(host, style));
      }
    }
    const own = boxOf(el.labels[0] ?? el.parentElement);
    const beside = (b) => b[3] > own[1] && b[1] < own[3];
    return found.filter(fits).filter(beside).sort((a, b) => wide(b) * high(b) - wide(a) * high(a))[0];
  };
  // A library's control says what it is. One whose face is a pseudo-element is left to the rules for plain markup.
  const parts = all("[data-part]").map((el) => ({ el, ...JSON.parse(el.dataset.part) }));
  for (const part of parts) part.face = part.type && deep(part.el).find((el) => el.matches(part.faces) && shown(el));
  const known = new Map(parts.filter((part) => part.face).map((part) => [part.el, part]));
  const plain = (el) => !known.has(el.closest("[data-part]"));

  for (const el of all("input[type=checkbox], input[type=radio]").filter(plain)) {
    const host = el.labels[0] ?? el.parentElement;
    if (!shown(host) || boxOf(host)[3] < 0 || boxOf(host)[1] > innerHeight || host.matches(".btn")) continue;
    const face = toggleFace(el);
    if (!face) { mark("ignore", host, boxOf(host)); continue; }
    const type = wide(face) > 1.45 * high(face) ? "switch" : el.type;
    // A colour swatch or a whole tile may be a radio too, and a script may draw a switch without heeding its checkbox.
    const odd = el.indeterminate || el.matches(".js-switch, .fr-segmented *") || high(face) > (type === "switch" || el.closest("#page") ? 44 : 27);
    mark(odd ? "ignore" : type, host, face, { label: labelOf(el), state: [el.checked ? "checked" : "unchecked", ...statesOf(el)] });
  }

  const ruler = document.createElement("canvas").getContext("2d");
  const fieldText = (el) => {
    const style = css(el), [x0, y0, x1, y1] = boxOf(el), size = px(style.fontSize);
    const typed = el.matches("select") ? el.selectedOptions[0]?.text.trim() ?? "" : el.value;
    const hint = clear(css(el, "::placeholder").color) || px(css(el, "::placeholder").opacity) < 0.05 ? "" : el.placeholder?.trim();
    const masked = typed && (el.type === "password" || /^\*+$/.test(typed)), text = el.type === "password" && typed ? "•".repeat(typed.length) : typed || hint || "";
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const [left, right] = [x0 + el.clientLeft + px(style.paddingLeft) + px(style.textIndent), x1 - px(style.paddingRight)];
    const length = ruler.measureText(text).width + px(style.letterSpacing) * text.length, spare = Math.max(0, right - left - length);
    const start = style.direction === "rtl" ? 1 : 0;
    const x = left + spare * ({ center: 0.5, left: 0, right: 1, end: 1 - start }[style.textAlign] ?? start);
    const top = y0 + px(style.paddingTop);
    const y = el.matches("textarea") ? top + 0.75 * size : (top + y1 - px(style.paddingBottom)) / 2;
    const role = masked ? "masked" : typed ? "value" : "placeholder";
    return { role, text, cutOff: !spare, box: [x, y - 0.6 * size, Math.min(right, x + length), y + 0.6 * size] };
  };
  const fieldFace = (el) => {
    for (let host = el, up = 0; host && up < 3 && high(boxOf(host)) < high(boxOf(el)) + 42; host = host.parentElement, up++)
      if (hasFace(host) && (host.matches(".f") || wide(boxOf(host)) < wide(boxOf(el)) + 160)) return boxOf(host);
    const underlined = ["::before", "::after"].some((p) => css(el.parentElement, p).content !== "none");
    return underlined || css(el).appearance === "auto" && el.matches("select") ? boxOf(el) : null;
  };
  const faces = [];
  const within = (b, outer) => [0, 1].every((i) => outer[i] < (b[i] + b[i + 2]) / 2 && (b[i] + b[i + 2]) / 2 < outer[i + 2]);
  const textsOf = (root) => [root, ...deep(root)].flatMap((el) => [...el.childNodes]).filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const range = document.createRange();
  const linesOf = (node) => (range.selectNodeContents(node), [...range.getClientRects()].map(rect));
  for (const { el, face, type, label, text, masked, state } of known.values()) {
    const box = boxOf(face), isField = type === "input" || type === "select";
    const typedIn = deep(el).find((inner) => inner.matches("input, textarea, select") && shown(inner) && wide(boxOf(inner)) > 12 && high(boxOf(inner)) > 9);
    const focused = deep(el).some((inner) => inner.matches(":focus"));
    faces.push(box);
    const control = mark(type, el, box, { label, state: state.filter((name) => name !== "focused" || focused) });
    if (!control) continue;
    const content = isField && typedIn && fieldText(typedIn);
    if (content?.cutOff && typedIn.matches("textarea")) mark("ignore_text", el, box);
    if (type === "select" && el.querySelector("fluent-select")) mark("ignore_text", el, box);
    if (content?.text) mark(content.role, el, content.box, { text: content.text });
    if (isField && !(masked && text) && !(content?.cutOff && text)) control.value = text;
    for (const node of textsOf(el)) {
      const written = node.data.trim();
      if (node.parentElement && (!shown(node.parentElement) || node.parentElement.closest("select, textarea, style"))) continue;
      for (const line of linesOf(node).filter((line) => within(line, boxOf(el)) || written === label)) {
        // The label of an empty field rests where a placeholder would.
        const rests = !text && !focused && line[1] > box[1] + 5;
        mark(!isField || !within(line, box) ? "text" : written === text ? "value" : written === label && rests ? "placeholder" : "text", el, line, { text: written });
      }
    }
    if (isField) for (const icon of deep(el).filter((inner) => inner.matches("svg, .v-icon") && shown(inner))) mark("icon", el, boxOf(icon));
  }
  const NOT_TYPED = "[type=checkbox], [type=radio], [type=submit], [type=button], [type=reset], [type=hidden]";
  const ODD = "[type=range], [type=file], [type=color], [type=image], select[multiple], select[size], [contenteditable=true], .select2-container, .selectize-control, .bootstrap-select, .bootstrap-tagsinput, .pagination, .custom-file, .CodeMirror, iframe, .switchery, .bootstrap-switch, .nice-select, .multiselect, .chosen-container, .note-editor, .ql-toolbar, .dropdown-menu input";
  for (const el of all(ODD).filter(shown)) mark("ignore", el, boxOf(el));
  for (const el of all(`input:not(${NOT_TYPED}), textarea, select`)) {
    if (!shown(el) || !plain(el) || el.closest(ODD) || high(boxOf(el)) < 12 || wide(boxOf(el)) < 16) continue;
    const drawn = fieldFace(el), { role, text, cutOff, box } = fieldText(el);
    // A search field in a top bar often has no face, only a magnifier and its hint.
    const bare = !drawn && text && /search/i.test(`${el.type} ${el.placeholder}`) && el.parentElement.querySelector("svg, i");
    const face = bare ? [boxOf(el)[0], box[1] - 6, Math.min(boxOf(el)[2], box[2] + 24), box[3] + 6] : drawn;
    faces.push(face ?? boxOf(el));
    const field = mark(face ? (el.matches("select") ? "select" : "input") : "ignore", el, face ?? boxOf(el), { label: labelOf(el), state: statesOf(el) });
    if (!field || !face) continue;
    if (/date|time|month|week/.test(el.type)) { mark("ignore_text", el, face); continue; }
    // Where the lines of a text area break is not known.
    if (cutOff && el.matches("textarea")) mark("ignore_text", el, face);
    if (text) mark(role, el, box, { text });
    if (role !== "masked" && !(cutOff && role === "value")) field.value = role === "value" ? text : "";
  }

  const BUTTON = "button, [type=submit], [type=button], [type=reset], [role=button], .btn, .button, .uk-button, .mdl-button, .fr-btn";
  const TAB = "[role=tab], .nav-tabs a, .nav-pills .nav-link, .tabs a, .uk-tab a, .tab a, .mdl-layout__tab";
  const faced = new Set();
  for (const el of all(BUTTON).filter(shown).filter(plain)) {
    if (el.closest(ODD) || el.matches(TAB) || [...faced].some((outer) => outer.contains(el))) continue;
    const box = boxOf(el), label = (el.innerText ?? "").trim() || el.value || "";
    const row = el.matches(".accordion-button, .list-group-item, .dropdown-item, .nav-link, .close, .btn-close");
    if (!hasFace(el) || row || high(box) > 110 || high(box) < 14) { mark("maybe", el, box); continue; }
    faced.add(el);
    mark("button", el, box, { label, state: statesOf(el) });
  }

  // What has a control's size and a face, and is none. Calling a badge, an affix or a link a button is `fair`.
  const FAIR = `a, ${TAB}, [class*=badge], [class*=chip], [class*=tag], [class*=label], [class*=pill], [class*=addon], [class*=affix], .input-group-text`;
  const NAVIGATION = `nav *, li *, aside *, .nav *, .x-side *, .list-group *, ${TAB}, [class*=badge], [class*=tag], [class*=chip]`;
  const taken = [...faces, ...marks.map((other) => other.box)];
  const overlaps = (a, b) => wide(cut(a, b)) > 3 && high(cut(a, b)) > 3;
  for (const el of all("body *")) {
    const box = boxOf(el);
    if (box[3] < 0 || box[1] > innerHeight || high(box) < 9 || high(box) > 70 || wide(box) < 9 || el.ownerSVGElement) continue;
    if (!shown(el) || !hasFace(el) || taken.some((other) => overlaps(box, other)) || covered(el, box)) continue;
    // Outside any navigation, a link with a face is a button in all but its markup.
    mark(el.matches("a") && !el.matches(NAVIGATION) ? "ignore" : "lookalike", el, box, { fair: el.matches(FAIR) });
  }

  const isGlyph = (style) => /[\uE000-\uF8FF\u{F0000}-\u{FFFFD}]/u.test(style.content) && style.display !== "none";
  const ligature = (el) => /Material (Icons|Symbols)/.test(css(el).fontFamily);
  for (const el of all("body *")) {
    const box = boxOf(el);
    if (box[3] < 0 || box[1] > innerHeight || wide(box) < 5 || high(box) < 5 || el.ownerSVGElement || !shown(el) || !plain(el)) continue;
    const style = css(el), small = Math.max(wide(box), high(box)) <= 44, wordless = !el.textContent.trim();
    if (el.matches("svg, img, canvas, video")) mark(small && !el.matches("img[src$=jpg]") ? "icon" : "image", el, box);
    else if ((wordless && isGlyph(css(el, "::before"))) || (ligature(el) && !el.children.length)) {
      const [x, y, half] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2, px(style.fontSize) / 2];
      if (wide(box) < 6 * half) mark("icon", el, [x - half, y - half, x + half, y + half]);
    } else if (style.backgroundImage.includes("url(") && !el.matches("input, select, textarea"))
      mark(wordless ? (small ? "icon" : "image") : "backdrop", el, box);
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const el = node.parentElement.id === "page" ? document.body : node.parentElement, text = node.data.trim();
    if (!text || el.closest("select, textarea, script, style") || !shown(el) || !plain(el) || ligature(el)) continue;
    const style = css(el), onButton = faced.has(el.closest(BUTTON));
    const large = px(style.fontSize) >= 17 || (px(style.fontSize) >= 15 && style.fontWeight >= 500);
    const role = onButton ? "text" : el.closest(TAB) ? "tab" : el.closest("h1, h2, h3, h4, h5, h6, legend, .card-title") && large ? "heading"
      : el.closest(`a, ${BUTTON}`) ? "link" : "text";
    const current = el.closest("a, button, [role=tab]");
    const selected = !onButton && current?.matches(".active, .active > *, .is-active > *, .uk-active > *, [aria-selected=true]");
    linesOf(node).forEach((line, i) => mark(role, el, line, { text: i ? "" : text, state: selected ? ["selected"] : [] }));
  }

  const inView = (el) => shown(el) && high(cut(boxOf(el), clipOf(el.parentElement))) > 0.9 * high(boxOf(el)) && !covered(el, cut(boxOf(el), view));
  const errors = all("[data-error], .invalid-feedback").filter(inView).map((el) => el.innerText.trim()).filter(Boolean);
  const faults = all("[data-fault]").filter(inView).map((el) => {
    range.selectNodeContents(el);
    const words = ["overlap", "low_contrast"].includes(el.dataset.fault);
    return { kind: el.dataset.fault, box: words ? rect(range.getBoundingClientRect()) : boxOf(el) };
  });
  return JSON.stringify({ marks, errors, faults });
}
