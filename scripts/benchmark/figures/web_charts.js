// Each function draws one chart of specs.py into `place`, mostly at its library's defaults.
const isRound = (s) => s.form == "pie" || s.form == "ring";
const isBar = (s) => ["bar", "stacked", "horizontal"].includes(s.form);
const isStacked = (s) => s.form == "stacked" || s.form == "area";
const isDated = (s) => s.form == "dense" && typeof s.series[0].x[0] == "string";
const isNumeric = (s) => s.form == "scatter" || (s.form == "dense" && !isDated(s));
const pairs = (one) => one.x.map((x, n) => [x, one.y[n]]);

window.draw = {
  chartjs(s, place) {
    Chart.defaults.color = s.dark ? "#ccc" : "#666";
    Chart.defaults.scale.grid.color = s.dark ? "#333" : "rgba(0,0,0,0.1)";
    const type = { pie: "pie", ring: "doughnut", scatter: "scatter" }[s.form] || (isBar(s) ? "bar" : "line");
    const own = ["54,162,235", "255,99,132", "75,192,192", "255,159,64"];
    const datasets = s.series.map((one, n) => ({
      label: one.name, data: isNumeric(s) ? pairs(one) : one.y, fill: s.form == "area" && (n ? "-1" : "origin"), tension: s.smooth ? 0.3 : 0,
      ...(s.form == "dense" && { pointRadius: 0, borderWidth: 2 }),
      ...(!isRound(s) && { borderColor: `rgb(${own[n]})`, backgroundColor: `rgba(${own[n]},${[0.5, 0.2, 1][s.variant % 3]})` }),
      ...(isBar(s) && { borderWidth: s.variant % 3 == 1 ? 1 : 0, borderRadius: s.smooth ? 5 : 0 }),
    }));
    const along = { stacked: isStacked(s), title: { display: !!s.x_label, text: s.x_label }, ...(isNumeric(s) && { type: "linear" }),
      ticks: s.turned ? { minRotation: s.turned, maxRotation: s.turned } : {} };
    const value = { stacked: isStacked(s), title: { display: !!s.y_label, text: s.y_label }, ...(s.form == "log" && { type: "logarithmic" }),
      ticks: s.suffix ? { callback: (v) => v + s.suffix } : {} };
    new Chart(place.appendChild(document.createElement("canvas")), { type, data: { labels: isNumeric(s) ? undefined : s.series[0].x, datasets },
      options: { animation: false, maintainAspectRatio: false, indexAxis: s.form == "horizontal" ? "y" : "x",
        scales: isRound(s) ? {} : s.form == "horizontal" ? { y: along, x: value } : { x: along, y: value },
        plugins: { title: { display: true, text: s.title }, legend: { display: !!s.legend || isRound(s), position: s.legend || "top" } } } });
  },

  echarts(s, place) {
    const along = { type: isNumeric(s) ? "value" : isDated(s) ? "time" : "category", name: s.x_label, nameLocation: "middle", nameGap: s.turned ? 95 : s.form == "horizontal" ? 75 : 28,
      axisLabel: { rotate: s.turned }, ...(s.form == "area" && { boundaryGap: false }) };
    const value = { type: s.form == "log" ? "log" : "value", name: s.y_label, axisLabel: { formatter: "{value}" + s.suffix } };
    const series = s.series.map((one) => isRound(s)
      ? { type: "pie", radius: s.form == "ring" ? ["35%", "60%"] : "60%", data: pairs(one).map(([name, value]) => ({ name, value })),
          label: s.printed ? { formatter: "{b}: {d}%" } : {} }
      : { name: one.name, type: isBar(s) ? "bar" : s.form == "scatter" ? "scatter" : "line", stack: isStacked(s) ? "all" : null, smooth: s.smooth,
          data: s.form == "horizontal" ? pairs(one).map((p) => p.reverse()) : pairs(one), showSymbol: s.form != "dense", areaStyle: s.form == "area" ? {} : null,
          label: { show: s.printed, position: s.form == "bar" ? "top" : s.form == "horizontal" ? "right" : "inside" } });
    const legend = { top: { top: 30 }, bottom: { bottom: 0 }, right: { right: 5, top: "middle", orient: "vertical" } }[s.legend];
    echarts.init(place, s.dark ? "dark" : null).setOption({ animation: false, title: { text: s.title, left: "center" }, legend, series,
      ...(!isRound(s) && { grid: { containLabel: true, left: 45, right: 125, top: 80, bottom: 55 },
        xAxis: s.form == "horizontal" ? value : along, yAxis: s.form == "horizontal" ? along : value }) });
  },

  async vega(s, place) {
    const values = s.series.flatMap((one) => pairs(one).map(([x, y]) => ({ x, y, name: one.name })));
    const along = { field: "x", type: isNumeric(s) ? "quantitative" : isDated(s) ? "temporal" : "nominal", sort: null, title: s.x_label || null,
      axis: s.form == "horizontal" || s.variant % 3 == 0 ? {} : { labelAngle: -s.turned } };
    const value = { field: "y", type: "quantitative", title: s.y_label || null, scale: s.form == "log" ? { type: "log" } : {}, axis: s.variant % 2 && s.series[0].y[0] > 999 ? { format: "~s" } : {} };
    const color = { field: isRound(s) ? "x" : "name", title: s.variant % 2 ? "Group" : null, legend: s.legend || isRound(s) ? { orient: s.legend || "right" } : null };
    const mark = isRound(s) ? { type: "arc", innerRadius: s.form == "ring" ? 60 : 0 } : isBar(s) ? "bar" : s.form == "scatter" ? (s.markers ? "point" : "circle")
      : s.form == "area" ? "area" : { type: "line", point: s.markers && s.form != "dense", interpolate: s.smooth ? "monotone" : "linear" };
    const encoding = isRound(s) ? { theta: { field: "y", type: "quantitative" }, color } : s.form == "horizontal" ? { y: along, x: value, yOffset: { field: "name" }, color }
      : { x: along, y: value, color, ...(s.form == "bar" && { xOffset: { field: "name" } }) };
    const light = { labelColor: "#ddd", titleColor: "#ddd" };
    const config = s.dark ? { background: "#222", title: { color: "#fff" }, axis: { ...light, gridColor: "#555" }, legend: light } : {};
    const whole = { title: s.title, width: s.size[0] - 10, height: s.size[1] - 10, autosize: "fit", data: { values }, mark, encoding, config };
    await new vega.View(vega.parse(vegaLite.compile(whole).spec), { renderer: "svg", container: place }).runAsync();
  },

  async plotly(s, place) {
    const data = s.series.map((one) => isRound(s) ? { type: "pie", labels: one.x, values: one.y, hole: s.form == "ring" ? 0.5 : 0 }
      : { name: one.name, type: isBar(s) ? "bar" : "scatter", ...(s.form == "horizontal" ? { x: one.y, y: one.x, orientation: "h" } : { x: one.x, y: one.y }),
          mode: s.form == "scatter" ? "markers" : s.markers && s.form != "dense" ? "lines+markers" : "lines", stackgroup: s.form == "area" ? "all" : undefined,
          line: { shape: s.smooth ? "spline" : "linear" }, text: s.printed ? one.y.map(String) : undefined });
    const grid = s.dark ? { gridcolor: "#283442" } : s.variant % 2 ? { gridcolor: "#fff", zerolinecolor: "#fff" } : {};
    const along = { title: { text: s.x_label }, automargin: true, tickangle: -s.turned || "auto", type: isNumeric(s) || isDated(s) ? "-" : "category", ...grid };
    const value = { title: { text: s.y_label }, automargin: true, ticksuffix: s.suffix, type: s.form == "log" ? "log" : "linear", ...grid };
    await Plotly.newPlot(place, data, { title: { text: s.title }, barmode: isStacked(s) ? "stack" : "group", showlegend: !!s.legend || isRound(s),
      legend: s.legend == "bottom" ? { orientation: "h" } : {}, xaxis: s.form == "horizontal" ? value : along, yaxis: s.form == "horizontal" ? along : value,
      ...(s.dark ? { paper_bgcolor: "#111", plot_bgcolor: "#111", font: { color: "#f2f5fa" } } : s.variant % 2 && { plot_bgcolor: "#e5ecf6" }) }, { staticPlot: true });
  },

  async apex(s, place) {
    const type = { pie: "pie", ring: "donut", scatter: "scatter", area: "area" }[s.form] || (isBar(s) ? "bar" : "line");
    const free = isNumeric(s) || isDated(s);
    await new ApexCharts(place, { chart: { type, height: s.size[1] - 20, stacked: isStacked(s), animations: { enabled: false }, toolbar: { show: false } },
      theme: { mode: s.dark ? "dark" : "light", palette: "palette1" }, title: { text: s.title }, legend: { position: s.legend || "bottom" }, dataLabels: { enabled: s.printed },
      plotOptions: { bar: { horizontal: s.form == "horizontal" } }, ...(type == "line" && { stroke: { curve: s.smooth ? "smooth" : "straight", width: 3 } }),
      ...(isRound(s) ? { series: s.series[0].y, labels: s.series[0].x } : { series: s.series.map((one) => ({ name: one.name, data: free ? pairs(one) : one.y })),
        xaxis: free ? { type: isDated(s) ? "datetime" : "numeric", tickAmount: 5 } : { categories: s.series[0].x, labels: { rotate: -s.turned || -45, rotateAlways: !!s.turned } },
        yaxis: { title: { text: s.y_label || undefined }, logarithmic: s.form == "log", ...(s.form == "log" && { min: 1, max: 1e5, decimalsInFloat: 0 }) } }) }).render();
  },

  billboard(s, place) {
    const type = { pie: "pie", ring: "donut", scatter: "scatter", area: "area" }[s.form] || (isBar(s) ? "bar" : s.smooth ? "spline" : "line");
    const names = s.series.map((one) => one.name);
    const data = isRound(s) ? { columns: pairs(s.series[0]) } : { xs: Object.fromEntries(names.map((name) => [name, name + "x"])), labels: s.printed,
      columns: s.series.flatMap((one) => [[one.name + "x", ...one.x], [one.name, ...one.y]]), groups: isStacked(s) ? [names] : [] };
    if (!isRound(s) && !isNumeric(s) && !isDated(s)) Object.assign(data, { xs: undefined, columns: s.series.map((one) => [one.name, ...one.y]) });
    place.style.background = "#fff";
    bb.generate({ bindto: place, data: { ...data, type }, title: { text: s.title }, transition: { duration: 0 }, point: { show: s.form != "dense" },
      legend: { show: !!s.legend || isRound(s), position: s.legend == "right" ? "right" : "bottom" }, grid: { y: { show: s.markers } }, padding: { right: s.legend == "right" ? 110 : 30 },
      axis: { rotated: s.form == "horizontal", y: { label: s.y_label, type: s.form == "log" ? "log" : "indexed" },
        x: isDated(s) ? { type: "timeseries", tick: { fit: false, format: "%Y-%m-%d", count: 5 } } : isNumeric(s) ? { tick: { fit: false } }
          : { type: "category", categories: s.series[0].x, height: s.turned ? 100 : undefined, tick: { rotate: s.turned, multiline: false } } } });
  },

  frappe(s, place) {
    const type = { pie: "pie", ring: "donut" }[s.form] || (isBar(s) ? "bar" : "line");
    document.body.style.background = "#fff";
    new window["frappe-charts"].Chart(place, { title: s.title, type, height: s.size[1], animate: 0, valuesOverPoints: s.printed, truncateLegends: false,
      data: { labels: s.series[0].x, datasets: s.series.map((one) => ({ name: one.name, values: one.y })) },
      barOptions: { stacked: s.form == "stacked" }, lineOptions: { hideDots: !s.markers, spline: s.smooth } });
  },

  async mermaid(s, place) {
    mermaid.initialize({ theme: s.dark ? "dark" : [undefined, "default", "neutral", "forest"][s.variant % 4], flowchart: { useMaxWidth: false }, state: { useMaxWidth: false } });
    place.innerHTML = (await mermaid.render("drawn" + s.variant, s.source)).svg;
  },

  nomnoml(s, place) {
    place.innerHTML = nomnoml.renderSvg(s.source);
  },
};
