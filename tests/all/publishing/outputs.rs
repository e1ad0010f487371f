//! Writing files and messages when something is in the way.

use super::forks;

#[test]
fn two_outputs_with_one_name_are_refused() {
    let scratch = forks();
    scratch.write("old.csv", "old");
    std::fs::hard_link(scratch.path("old.csv"), scratch.path("twin.csv")).unwrap();
    let mut pairs =
        vec![("new.csv", "new.csv"), ("new.csv", "./data/../new.csv"), ("old.csv", "twin.csv")];
    #[cfg(unix)]
    for (target, link, pair) in [
        ("new.csv", "link.csv", ("link.csv", "new.csv")),
        ("data", "folder", ("data/new.csv", "folder/new.csv")),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
        pairs.push(pair);
    }
    for (first, second) in pairs {
        for flags in ["places data/trips.csv --labels", "evaluate data/trips.csv --errors"] {
            let refusal = scratch.refusal(&format!("{flags} {first} --out {second}"));
            assert!(refusal.contains("same file"), "{refusal}");
        }
    }
    assert!(scratch.read("old.csv") == "old" && !scratch.path("new.csv").exists());
    scratch.json("places data/trips.csv --labels new.csv --out data/new.csv");
}

#[test]
fn a_standard_error_that_nobody_reads_changes_no_result() {
    let scratch = forks();
    // The first has a warning to give, and the second an error.
    for (arguments, status) in [("routes data --steps sspd:999", 0), ("info nowhere.csv", 1)] {
        assert!(!scratch.run(arguments).stderr.is_empty());
        let (_, closed) = std::io::pipe().unwrap();
        let output = scratch.command(arguments).stderr(closed).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.is_empty()), (Some(status), status == 1));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_file_and_no_temporary_one() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    for signal in [2, 15] {
        let scratch = forks();
        scratch.write("f.png", "old");
        let has_draft = || {
            let mut names = std::fs::read_dir(scratch.path("")).unwrap().flatten();
            names.any(|entry| entry.file_name().to_string_lossy().starts_with(".whither-"))
        };
        // The command opens its output, and then waits for ever to read its overlay.
        assert!(Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
        let mut child = scratch.command("figure data --overlay pipe --out f.png").spawn().unwrap();
        crate::server::eventually("the output is opened", has_draft);
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(!has_draft() && scratch.read("f.png") == "old");
    }
}
