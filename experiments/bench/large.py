"""Games of any size in each language, for measuring how loading grows.

usage: large.py FOLDER LANGUAGE SCENES

Each function gives the files of a game of `count` scenes, by name. A scene has a menu, and where the
language allows, a variable that the next scene reads, so that the checks have a long chain to follow.
"""
import json
import sys
from pathlib import Path


def ink(count):
    def knot(i):
        onward = {"->": f"k{i + 1}"} if i + 1 < count else "end"
        return [[f"^The road goes on, mile {i}.", "\n",
                 "ev", "str", "^Walk.", "/str", {"VAR?": f"v{max(i - 1, 0)}"}, "/ev", {"*": ".^.c-0", "flg": 21},
                 "ev", "str", "^Ride.", "/str", "/ev", {"*": ".^.c-1", "flg": 20},
                 {"c-0": ["^You walk.", "\n", onward, {"#f": 5}],
                  "c-1": ["ev", 1, "/ev", {"VAR=": f"v{i}", "re": True}, onward, {"#f": 5}]}], None]

    knots = {f"k{i}": knot(i) for i in range(count)}
    declared = [word for i in range(count) for word in (0, {"VAR=": f"v{i}"})]
    knots["global decl"] = ["ev", *declared, "/ev", "end", None]
    story = {"inkVersion": 21, "root": [[{"->": "k0"}, None], "done", knots], "listDefs": {}}
    return {"story.json": json.dumps(story)}


def conv(count):
    return {f"p{i}.conv.txt": f"declare met false\n: Good day, number {i}.\n"
                              f"if p{max(i - 1, 0)}.met\n-> I met your neighbour.\n  : So I hear.\nendif\n"
                              "-> Who are you?\n  set met true\n-> Goodbye.\n->\n"
            for i in range(count)}


def speechless(count):
    return {"talk.spess": "".join(
        f"# q{i}/ask\n~ warden\n| Good day, number {i}.\n~ player\n"
        f"- [(var 'v{max(i - 1, 0)}) I met your neighbour.|]\n  | So I hear.\n"
        f"- Who are you?\n  ! setf (var 'v{i}) T\n- Goodbye.\n\n" for i in range(count))}


def mud(count):
    return {f"p{i}.xml": f'<dialogue><greet><first><say>Good day, number {i}.</say></first></greet>'
                         '<root><choice option="News" jump="news"/><choice option="Goodbye"/></root>'
                         '<nodes><node id="news"><say>None.</say></node></nodes></dialogue>\n'
            for i in range(count)}


def jam(count):
    def link(i):
        return f"{{fileID: 11400000, guid: {i + 1:032x}, type: 2}}" if i <= count else "{fileID: 0}"

    def asset(i, name, fields):
        return {f"{name}.asset": "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\n"
                                 f"MonoBehaviour:\n  m_Name: {name}\n{fields}",
                f"{name}.asset.meta": f"fileFormatVersion: 2\nguid: {i + 1:032x}\n"}

    files = asset(0, "Ines", "  _name: Ines\n  _poses:\n  - {fileID: 0}\n")
    for i in range(1, count + 1):
        files |= asset(i, f"S{i}", "  _nextSequence: {fileID: 0}\n  _characterDialoguePairs:\n"
                                   f"  - _character: {link(0)}\n    _text: Mile {i}.\n  _choices:\n"
                                   f"  - _choiceText: Walk\n    _narrativeResponse: {link(i + 1)}\n"
                                   f"  - _choiceText: Ride\n    _narrativeResponse: {link(i + 2)}\n")
    return files


LANGUAGES = {"ink": ink, "Unholy Conversations": conv, "Speechless": speechless, "GraphicMUD": mud, "jam": jam}


def write(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)


if __name__ == "__main__":
    write(Path(sys.argv[1]), LANGUAGES[sys.argv[2]](int(sys.argv[3])))
