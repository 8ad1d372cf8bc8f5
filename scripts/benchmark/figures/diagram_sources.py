"""A diagram of specs.py in the language of each tool."""


def graphviz(spec: dict) -> str:
    variant, dark = spec["variant"], spec["dark"]
    ink = 'color="#dddddd" fontcolor="#eeeeee"' if dark else ""
    fill = "#334455" if dark else ["white", "lightblue", "#ffe9b3"][variant % 3]
    font = f'fontname="{["Times", "Helvetica", "Noto Sans"][variant // 3 % 3]}"'
    lines = [
        f'digraph {{ dpi={96 * spec["scale"]} pad=0.2 {ink} bgcolor="{"#1e1e1e" if dark else "white"}"',
        f"rankdir={'LR' if spec['across'] else 'TB'} node [{ink} {font}] edge [{ink} {font}]",
        f"edge [arrowhead={['normal', 'normal', 'vee', 'empty'][variant // 9 % 4]}]",
    ]
    for number, node in enumerate(spec["nodes"]):
        shape, style = ("box", "rounded,filled") if node["shape"] == "rounded" else (node["shape"], "filled")
        label = node["label"].replace(" ", "\\n" if variant % 5 == 0 else " ")
        lines.append(f'n{number} [label="{label}" shape={shape} style="{style}" fillcolor="{fill}"]')
    if spec["group"]:
        lines.append(f'subgraph cluster_0 {{ label="Backend" {" ".join(f"n{n}" for n in spec["group"])} }}')
    for edge in spec["edges"]:
        style = "dashed" if edge["dashed"] else "solid"
        lines.append(f'n{edge["from"]} -> n{edge["to"]} [label="{edge["label"]}" style={style}]')
    return "\n".join([*lines, "}"])


def mermaid(spec: dict) -> str:
    if spec["variant"] % 5 == 0:
        lines = ["stateDiagram-v2", *(f"n{n} : {node['label']}" for n, node in enumerate(spec["nodes"]))]
        lines += [f"n{e['from']} --> n{e['to']}" + f" : {e['label']}" * bool(e["label"]) for e in spec["edges"]]
        return "\n".join(lines)
    brackets = {"box": "[%s]", "rounded": "(%s)", "ellipse": "([%s])", "diamond": "{%s}", "cylinder": "[(%s)]"}
    lines = [f"flowchart {'LR' if spec['across'] else 'TD'}"]
    lines += [f"n{n}" + brackets[node["shape"]] % node["label"] for n, node in enumerate(spec["nodes"])]
    if spec["group"]:
        lines += ["subgraph Backend", *(f"n{n}" for n in spec["group"]), "end"]
    for edge in spec["edges"]:
        label = f"|{edge['label']}|" * bool(edge["label"])
        lines.append(f"n{edge['from']} {'-.->' if edge['dashed'] else '-->'}{label} n{edge['to']}")
    return "\n".join(lines)


def plantuml(spec: dict) -> str:
    words = {"box": "rectangle", "rounded": "card", "ellipse": "usecase", "diamond": "agent", "cylinder": "database"}
    lines = ["@startuml", f"skinparam dpi {round(96 * spec['scale'])}", "left to right direction" * spec["across"]]
    nodes = [f'{words[node["shape"]]} "{node["label"]}" as n{n}' for n, node in enumerate(spec["nodes"])]
    lines += [node for n, node in enumerate(nodes) if n not in spec["group"]]
    if spec["group"]:
        lines += ['rectangle "Backend" {', *(nodes[n] for n in spec["group"]), "}"]
    for e in spec["edges"]:
        lines.append(
            f"n{e['from']} {'..>' if e['dashed'] else '-->'} n{e['to']}" + f" : {e['label']}" * bool(e["label"])
        )
    return "\n".join([*lines, "@enduml"])


def d2(spec: dict) -> str:
    shapes = {"box": "rectangle", "rounded": "rectangle; style.border-radius: 8", "ellipse": "oval"}
    names = ["Backend." * (n in spec["group"]) + f"n{n}" for n in range(len(spec["nodes"]))]
    lines = [f"direction: {'right' if spec['across'] else 'down'}"]
    for name, node in zip(names, spec["nodes"], strict=True):
        lines.append(f"{name}: {node['label']} {{shape: {shapes.get(node['shape'], node['shape'])}}}")
    for e in spec["edges"]:
        lines.append(
            f'{names[e["from"]]} -> {names[e["to"]]}: "{e["label"]}"' + " {style.stroke-dash: 3}" * e["dashed"]
        )
    return "\n".join(lines)


def nomnoml(spec: dict) -> str:
    kinds = {"box": "", "rounded": "<state>", "ellipse": "<usecase>", "diamond": "<choice>", "cylinder": "<database>"}
    nodes = [f"[{kinds[node['shape']]}{node['label']}]" for node in spec["nodes"]]
    lines = [f"#direction: {'right' if spec['across'] else 'down'}", "#background: white"]
    lines += [
        f"{nodes[e['from']]} {'-->' if e['dashed'] else '->'} {e['label']} {nodes[e['to']]}" for e in spec["edges"]
    ]
    return "\n".join(lines)
