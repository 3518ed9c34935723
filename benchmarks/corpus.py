"""Holds the reader and the prompt notices to their floors on a labelled corpus: python -m benchmarks.corpus DIR"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.stress import BRIEFING, repository, shell

FLOORS = {
    "found": 97,
    "title": 95,
    "status": 96,
    "gist": 88,
    "all": 82,
    "non_decisions_left_out": 95,
    "record_not_split": 98,
    "dead_kept_out_of_force": 100,
    "live_not_buried": 100,
    "related": 80,
    "unrelated": 95,
}


def reader(corpus):
    command = [sys.executable, corpus / "score", "--command", f"'{BRIEFING}' list --format json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])


def prompts(corpus):
    """Each prompt goes to a session that has had no briefing, so that no decision is held back as already given."""
    right, tried = Counter(), Counter()
    lines = Path(__file__).with_name("prompts.tsv").read_text(encoding="utf-8").splitlines()[1:]
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, word, prompt) in enumerate(line.split("\t") for line in lines):
            root = Path(scratch, name)
            if not root.exists():
                shell(shutil.copytree(corpus / "repos" / name, root), "chmod -R u+w .")
                repository(root)
            payload = {"session_id": str(number), "hook_event_name": "UserPromptSubmit", "prompt": prompt}
            done = subprocess.run(
                [BRIEFING, "hook", "claude"], cwd=root, input=json.dumps(payload).encode(), capture_output=True
            )
            told = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""
            titles = [line for line in told.splitlines() if line.startswith("- ")]
            is_right = not told if word == "-" else any(word in title for title in titles)
            if not is_right:
                print(f"miss: {prompt} -> {[title[:60] for title in titles]}")
            kind = "unrelated" if word == "-" else "related"
            tried[kind] += 1
            right[kind] += is_right
    return {key: round(100 * right[key] / tried[key], 1) for key in sorted(tried)}


def main():
    corpus = Path(sys.argv[1])
    scores = reader(corpus) | prompts(corpus)
    for name, score in scores.items():
        print(f"{name:26}{score:6}" + (f"  (floor {FLOORS[name]})" if name in FLOORS else ""))
    sys.exit(any(scores[name] < floor for name, floor in FLOORS.items()))


if __name__ == "__main__":
    main()
