//! Generating inputs, checking outputs, and running a student's program.

use std::fs;

use crate::harness::*;
use crate::solutions;

fn file_with(folder: &tempfile::TempDir, text: &str) -> String {
    let path = folder.path().join(crc32fast::hash(text.as_bytes()).to_string());
    fs::write(&path, text).unwrap();
    path.display().to_string()
}

fn assert_each_is_caught(kind: &str, solve: fn(&str, &str) -> String, slips: &[(&str, &str)]) {
    let folder = tempfile::TempDir::new().unwrap();
    for seed in ["1", "2", "3"] {
        let input = output(&["generate", kind, "--games", "12", "--seed", seed]);
        let (file, right) = (file_with(&folder, &input), solve(&input, ""));
        let check = |output: &str| run(&["judge", &file, "--check", "-"], output.as_bytes());
        assert_eq!((output(&["judge", &file]), check(&right).code), (right.clone(), Some(0)));
        assert_eq!(
            check(&format!("\u{feff}{}", right.trim_end().replace('\n', "\r\n"))).code,
            Some(0)
        );
        for (slip, cause) in slips {
            let wrong = solve(&input, slip);
            let line = 1 + right
                .lines()
                .zip(wrong.lines())
                .take_while(|(one, other)| one == other)
                .count();
            let Ran { code, stdout, .. } = check(&wrong);
            let is_explained =
                stdout.starts_with(&format!("line {line}: ")) && stdout.contains(cause);
            assert!(code == Some(1) && is_explained, "{slip}, seed {seed}:\n{stdout}");
        }
    }
}

#[test]
fn each_wrong_solution_to_othello_is_caught_and_explained() {
    let slips = [
        ("no padding", "padded with a blank"),
        ("no blank", "One empty line stands between"),
        ("blank after each", "none after the last"),
        ("space at end", "blank at its end"),
        ("by column", "row by row"),
        ("no pass", "A missed pass"),
        ("keeps turn", "After a pass"),
        ("L passes", "L never passes"),
        ("wraps", "edge"),
        ("one run", "flips every run"),
    ];
    assert_each_is_caught("othello", solutions::othello, &slips);
}

#[test]
fn so_is_each_to_the_spot_game() {
    let slips = [
        ("no half turn", "by 180 degrees is a repeat"),
        ("mirrors", "A mirror image is no repeat"),
        ("empty board", "The empty board"),
        ("plays on", "The first repeat"),
        ("repeater wins", "the other player wins"),
    ];
    assert_each_is_caught("spot", solutions::spot, &slips);
}

#[test]
#[ignore = "takes long"]
fn heavy_a_weak_fingerprint_is_caught_on_every_seed_and_gets_no_false_cause() {
    let folder = tempfile::TempDir::new().unwrap();
    let report = |seed: u8, games: &str, slip: &str| {
        let input = output(&["generate", "spot", "--games", games, "--seed", &seed.to_string()]);
        let wrong = solutions::spot(&input, slip);
        let ran = run(&["judge", &file_with(&folder, &input), "--check", "-"], wrong.as_bytes());
        assert_eq!(ran.code, Some(1), "{slip}, seed {seed}");
        ran.stdout
    };
    for seed in 1..=30 {
        report(seed, "11", "counts");
    }
    assert!(report(1, "40", "counts").contains("same counts in every row and column."));
    assert!(report(1, "40", "hash code").contains("the same hash"));
    // The judge has no model of these.
    for slip in ["other hash", "short hash", "xor", "sum of squares"] {
        let report = report(2, "40", slip);
        let cause = report.split_once("Likely cause: ").map(|(_, cause)| cause);
        assert!(cause.is_none_or(|it| slip.contains("hash") && it.contains("hash")), "{report}");
    }
}

#[test]
fn a_report_names_the_game_the_command_and_the_board() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = file_with(&folder, "2\n1 1 +\n2 2 +\n1 1 -\n2 1 +\n0\n");
    let report = "\
line 1: game 1, the answer to \"1 1 -\" on line 4 of the input
  expected \"Player 2 wins on move 3\"
  found    \"Draw\"
The board after move 1:
     12
   1 *-
   2 --
The board after move 3:
     12
   1 --
   2 -*
It is the same pattern, turned by 180 degrees clockwise.
Likely cause: A pattern that is turned by 180 degrees is a repeat too.
";
    assert_eq!(run(&["judge", &file, "--check", "-"], b"Draw\n").stdout, report);
    let slips = [
        ("Player 2 won on move 3\n", "the wording differs"),
        ("Enter N: Player 2 wins on move 3\n", "no prompt"),
        ("Game 1:\n", "no prompt"),
    ];
    for (output, cause) in slips {
        let report = run(&["judge", &file, "--check", "-"], output.as_bytes()).stdout;
        assert!(report.contains(cause), "{report}");
    }
    for (odd, found) in
        [(&b""[..], "the end of"), (b"\x1b[2J\n", "\\u{1b}"), (b"\xff\n", "not UTF-8")]
    {
        let report = run(&["judge", &file, "--check", "-"], odd).stdout;
        assert!(report.starts_with("line 1: ") && report.contains(found), "{report}");
    }
    let bad_input = run(&["judge", "-", "--check", &file], b"2\n1 1 -\n");
    assert!(bad_input.stdout.is_empty() && bad_input.stderr.contains("the input: line 2: "));
}

#[test]
fn the_seed_alone_decides_an_input() {
    let generate = |seed| output(&["generate", "spot", "--games", "3", "--seed", seed]);
    assert!(generate("7") == generate("7") && generate("7") != generate("8"));
}

/// The report on a shell script, in which `$0` is fliplog, and the smaller input in it.
fn try_out(kind: &str, script: &str, flags: &[&str]) -> (String, String) {
    let input = output(&["generate", kind, "--games", "10"]);
    let ran = run(
        &[&["judge", "--run"], flags, &["--", "sh", "-c", script, BINARY]].concat(),
        input.as_bytes(),
    );
    assert_eq!(
        ran.code,
        Some(i32::from(!ran.stdout.starts_with("The output is right"))),
        "{}",
        ran.stderr
    );
    let smaller = ran.stdout.split("\n\n").nth(2).unwrap_or_default().to_owned() + "\n";
    (ran.stdout, smaller)
}

#[test]
fn a_failure_is_shrunk_to_one_small_game() {
    assert!(try_out("othello", "$0 judge", &[]).0.starts_with("The output is right: 10 games"));
    let (report, smaller) = try_out("othello", "$0 judge | sed 's/  / /g'", &[]);
    assert_eq!(report.matches("padded with a blank").count(), 2, "{report}");
    assert!(smaller.starts_with("1\n") && smaller.lines().count() == 12, "{report}");
    assert!(smaller.matches(['B', 'W']).count() <= 4, "{report}");

    let (report, smaller) = try_out("spot", "$0 judge | tr 12 21", &[]);
    assert!(smaller.starts_with("2\n") && smaller.lines().count() == 6, "{report}");
    assert_eq!(run(&["judge"], smaller.as_bytes()).code, Some(0));
}

#[test]
fn a_program_that_crashes_floods_or_hangs_is_stopped_with_all_that_it_started() {
    let folder = tempfile::TempDir::new().unwrap();
    let report = try_out("spot", "echo 'no such index' >&2; exit 3", &[]).0;
    assert!(report.contains("exit status: 3") && report.contains("| no such index"), "{report}");
    assert!(try_out("spot", "yes", &[]).0.contains("far too much"));

    let ticks = file_with(&folder, "");
    let script = format!("(while echo >> {ticks}; do sleep 0.01; done) & wait");
    assert!(try_out("spot", &script, &["--time-limit", "0.2"]).0.contains("stopped after 0.2 s"));
    let before = fs::read(&ticks).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert!(!before.is_empty() && before == fs::read(&ticks).unwrap());
    assert!(run(&["judge", "--run", "--", "no-such-program"], b"0").stderr.contains("cannot run"));
}

#[test]
fn several_solutions_are_marked_into_one_csv() {
    let server = Server::unstarted();
    let input = server.scratch("games.in");
    std::fs::write(&input, output(&["generate", "spot", "--games", "5"])).unwrap();
    let right = format!("{BINARY} judge");
    let solutions = [
        ("right.sh", right.clone()),
        ("wrong.sh", format!("{right} | sed '3s/.*/=SUM(\"x\")/'")),
        ("crash.sh", "exit 3".to_owned()),
        ("slow.sh", "sleep 100".to_owned()),
    ];
    let mut paths = Vec::new();
    for (name, script) in solutions {
        std::fs::write(server.scratch(name), script).unwrap();
        paths.push(server.scratch(name));
    }
    paths.push(server.scratch("missing.sh"));
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let csv = output(&[&["judge", &input, "--run", "--each"], &paths[..], &["--", "sh"]].concat());
    let rows = csv.lines().filter_map(|line| line.split_once(".sh\","));
    let marks: Vec<_> = rows.map(|(_, row)| row.split(",\"").next().unwrap()).collect();
    assert_eq!(
        marks,
        ["right,5,5", "wrong,5,2", "crashed,5,0", "too slow,5,0", "not run,5,0"],
        "{csv}"
    );
    assert!(csv.starts_with("Solution,Verdict,") && csv.contains("line 3: game 3"), "{csv}");
}
