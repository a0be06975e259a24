"""Run folders: their names, their files, and their way between systems."""

import json
import shutil
import unittest
import zipfile

from support import BOTS, LINUX, PATIENT, ROOT, SLEUTH, Case, games


def untimed_games(folder):
    return [{**game, "times": None} for game in games(folder)]


class Folders(Case):
    def standings(self, folder):
        return self.dealer("report", folder, "--format", "json")[0]

    @unittest.skipUnless(LINUX, "there are no results from Linux")
    def test_a_seed_gives_the_same_games_and_standings_as_on_linux(self):
        for game in ("deduction", "cluedo", "three-of-a-crime"):
            with self.subTest(game):
                self.dealer("new", "python", game, "--game", game)
                bots = [rf".\{game}", "builtin:naive", "builtin:logic"]
                bots += [BOTS / "starter.exe"] * (game == "deduction")
                options = ("--game", game, "--seed", "same", "--out", f"{game}-run", *PATIENT)
                self.dealer("24", *bots, *options)
                runs = (self.dir / f"{game}-run", LINUX / f"{game}-run")
                self.assertEqual(len(games(runs[0])), 24)
                self.assertFalse(any(one.get("faults") for one in games(runs[0])))
                self.assertEqual(*(untimed_games(run) for run in runs))
                rows = (json.loads(self.standings(run))["standings"] for run in runs)
                self.assertEqual(*rows)

    def test_released_run_folders_open(self):
        plans = list((ROOT / "tests/fixtures").glob("**/run.json"))
        self.assertTrue(plans)
        for number, plan in enumerate(plans):
            copy = shutil.copytree(plan.parent, self.dir / str(number))
            released = json.loads((plan.parents[1] / "standings.json").read_text(encoding="utf-8"))
            now = json.loads(self.standings(copy))
            wins = (
                [(row["name"], row["wins"]) for row in it["standings"]] for it in (now, released)
            )
            self.assertEqual(*wins)

    def test_a_class_with_awkward_names(self):
        files = ["con.py", "aux/bot.py", "a:b.py", "Ada/bot.py", "ada/bot.py"]
        with zipfile.ZipFile(self.dir / "class.zip", "w") as archive:
            for number, file in enumerate(files):
                signs = f"import sys\nprint('I am number {number}', file=sys.stderr)\n"
                archive.writestr(file, signs + SLEUTH.read_text(encoding="utf-8"))
        options = ("--no-sandbox", "--games-per-bot", "4", "--out", "run", *PATIENT)
        self.dealer("tournament", "class.zip", *options)
        run = self.dir / "run"
        played = untimed_games(run)
        rows = json.loads(self.standings(run))["standings"]
        self.assertEqual({row["name"] for row in rows}, {"con", "aux", "a:b", "Ada", "ada#2"})
        feedback = [file.read_text(encoding="utf-8") for file in (run / "feedback").iterdir()]
        for number in range(len(files)):
            self.assertEqual(sum(f"I am number {number}" in text for text in feedback), 1)
        self.assertIn("</html>", (run / "report.html").read_text(encoding="utf-8"))

        # As after a dealer was killed in the middle of a line.
        lines = (run / "games.jsonl").read_bytes().splitlines(keepends=True)
        (run / "games.jsonl").write_bytes(lines[0] + lines[1][:20])
        self.dealer("resume", "run")
        self.assertEqual(untimed_games(run), played)
        if LINUX:
            (LINUX / "from-windows.json").write_bytes(self.standings(run).encode())
            shutil.copytree(run, LINUX / "from-windows")

    def test_names_that_differ_only_in_case_have_their_own_logs(self):
        self.copy(ROOT / "tests/bots/misfit.py")
        bots = [f"{name}=misfit.py chatter" for name in ("bo", "Bo", "nul")]
        self.dealer("3", *bots, "--out", "run", "--jobs", "1", *PATIENT)
        self.assertEqual(len(list((self.dir / "run/logs").iterdir())), 3)

    def test_a_file_that_a_spreadsheet_holds_is_named_and_kept(self):
        self.dealer("4", "builtin:naive", "builtin:logic", "--out", "run")
        self.dealer("report", "run")
        standings = self.dir / "run/standings.csv"
        before = standings.read_bytes(), sorted(standings.parent.iterdir())
        with standings.open("r+b"):
            _, err = self.dealer("report", "run", status=1)
        self.assertIn(
            r"run\standings.csv: another program, such as a spreadsheet, has it open", err
        )
        self.assertEqual((standings.read_bytes(), sorted(standings.parent.iterdir())), before)
        self.dealer("report", "run")
