// Runs in the page. Uses it as a visitor would: types into fields, ticks boxes, and scrolls to a control.
({ seed, values, restyle, css }) => {
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const sheet = document.querySelector("#bench") ?? document.head.appendChild(Object.assign(document.createElement("style"), { id: "bench" }));
  sheet.textContent = `*, ::before, ::after { transition: none !important; animation-duration: 0s !important; animation-delay: 0s !important; scroll-behavior: auto !important }
    #eq-loader, .preloader, .pace, #loader { display: none !important }`;
  sheet.textContent += css;

  const fields = all("input:is([type=text], [type=email], [type=password], [type=search], [type=tel], [type=url], :not([type])), textarea").filter((el) => el.checkVisibility());
  for (const el of fields) {
    if (restyle && el.type === "text" && random() < 0.08) el.type = "password";
    el.value = random() < 0.55 ? pick(values) : restyle ? "" : el.value;
    // Floating labels move out of the way by script.
    el.parentElement.classList.toggle("is-dirty", !!el.value);
    el.closest(".bmd-form-group")?.classList.toggle("is-filled", !!el.value);
  }
  for (const el of all("input[type=checkbox], input[type=radio]")) if (!el.closest("[class*=icheck], [class*=iradio], [class*=mdl-]")) el.checked = random() < 0.5;
  if (restyle && random() < 0.4) pick(fields)?.focus({ preventScroll: true });
  const controls = all("input, select, textarea, .btn, button").filter((el) => el.checkVisibility());
  const low = controls.filter((el) => el.getBoundingClientRect().top + scrollY > innerHeight);
  scrollTo(0, 0);
  if (low.length > controls.length * random()) pick(low).scrollIntoView({ block: "center" });
}
