use super::*;
use dealer_results::{HandIn, Site, Student};

fn roster(text: &str) -> Result<Roster> {
    read_roster(&Sheet::parse(text.as_bytes(), "class.csv")?)
}

/// The rows of each of `people`, which are names and ids.
fn owners(text: &str, site: Site, people: &[(&str, &str)]) -> Vec<Vec<usize>> {
    let alone =
        |&(name, id)| HandIn { students: vec![Student::new(name, id)], ..HandIn::default() };
    let hand_ins: Vec<HandIn> = people.iter().map(alone).collect();
    roster(text).unwrap().owners(Some(site), &hand_ins.iter().collect::<Vec<_>>())
}

#[test]
fn each_sites_sheet_is_a_roster() {
    for (text, expected) in [
        ("Name , ID,Team\nAda Byron,11,Red", ["Ada Byron", "11", "Red"]),
        ("name\nByron, Ada", ["Byron, Ada", "", ""]),
        ("name,group\nAda,Monday", ["Ada", "", ""]),
        ("id,team\n11,-", ["11", "11", ""]),
        (
            "Student,ID,SIS User ID,Section,Cup (9)\n    Points Possible,,,,10\n\"Byron, Ada\",11,s1,A,",
            ["Byron, Ada", "11", ""],
        ),
        (
            "ID;Vollständiger Name;E-Mail-Adresse;Status;Gruppe;Bewertung\n\
             Teilnehmer/in11;Ada Byron;a@example.org;Abgegeben;Rot;",
            ["Ada Byron", "11", "Rot"],
        ),
        (
            "Last Name\tFirst Name\tUsername\tStudent ID\nByron\tAda\tada\t7",
            ["Ada Byron", "ada", ""],
        ),
        (
            "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#7,Byron,Ada,#",
            ["Ada Byron", "7", ""],
        ),
        ("First Name,Last Name,SID,Email\nAda,Byron,7,a@example.org", ["Ada Byron", "7", ""]),
    ] {
        let students = roster(text).unwrap().students;
        let found: Vec<_> = students.iter().map(|it| [&*it.name, &it.id, &it.team]).collect();
        assert_eq!(found, [expected], "{text}");
    }
}

#[test]
fn a_roster_that_cannot_be_used_is_explained() {
    let problem = |text| roster(text).err().unwrap().to_string();
    assert!(problem("Ada,11\nBo,12").contains("no column `name` or `id`"));
    assert_eq!(problem("name,id\nAda,1\nBo,1"), "class.csv, line 3: the id 1 is on line 2 too");
    assert_eq!(problem("name,id\n"), "class.csv lists no students");
}

#[test]
fn people_are_found_by_id_and_then_by_name() {
    let people = [("byronada", "11"), ("núñezjosé", "12"), ("leekim", "13")];
    let by_name = "name,id\nJose Nunez,s2\nAda Byron,s1\nKim Lee,s3\nKim Lee,s4";
    assert_eq!(owners(by_name, Site::Canvas, &people), [vec![1], vec![0], vec![]]);
    let by_id = "name,id\nA. Lovelace,011\nKim Lee,14\nKim Lee,13\nJosé Núñez,99";
    assert_eq!(owners(by_id, Site::Canvas, &people), [vec![0], vec![], vec![2]]);
}

#[test]
fn a_number_of_another_kind_matches_nobody() {
    let text = "name,id,team\nAda Byron,1,Red\nBo Li,2,Red\nCy Oh,3,Blue";
    assert_eq!(owners(text, Site::Moodle, &[("Bo Li", "1"), ("Ada Byron", "2")]), [[1], [0]]);
    let groups = [("Red", "3"), ("Green", "1")];
    assert_eq!(owners(text, Site::Moodle, &groups), [vec![0, 1], vec![]]);
}

#[test]
fn an_id_that_a_spreadsheet_took_for_a_number_still_matches() {
    let people = [("a", "0101"), ("b", "102"), ("c", "103")];
    let found = owners("name;id\nAda;101.0\nBo;102,00\nCy;103.5", Site::Canvas, &people);
    assert_eq!(found, [vec![0], vec![1], vec![]]);
}

#[test]
fn rows_about_assignments_and_the_test_student_are_nobody() {
    let hash = "5a".repeat(20);
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Cup (9)\n,,,,,Manual Posting\n";
    for text in [
        "Last Name,First Name,Email Address,Cup\nDate,,,1 May\nPoints,,,10\nLi,Bo,b@example.org,",
        &format!("{canvas}Points Possible,,,,,10\nBo Li,1,s1,bo,A,\n\"Student, Test\",2,,x,A,"),
        &format!("{canvas}Mögliche Punkte,,,,,10\nBo Li,1,s1,bo,A,\nTeststudentin,2,,{hash},A,"),
        "Name,ID,Section\nBo Li,,A",
    ] {
        let students = roster(text).unwrap().students;
        assert_eq!(Vec::from_iter(students.iter().map(|it| &it.name)), ["Bo Li"], "{text}");
    }
}

#[test]
fn a_row_without_a_name_does_not_vanish() {
    let students = roster("name,email\nAda,\n,di@example.org").unwrap().students;
    assert_eq!(students[1].name, "di@example.org");
    let problem = roster("handle,name\nada,Ada\ndiroy,").err().unwrap().to_string();
    assert!(problem.contains("line 3: this row (diroy) has no name"), "{problem}");
}

#[test]
fn only_a_real_team_is_one() {
    let team = |title: &str, cell: &str| {
        roster(&format!("name,{title}\nAda,{cell}")).map(|it| it.students[0].team.clone())
    };
    for title in ["Project Team", "Team #", "team_number", "Team (optional)", "Project group"] {
        assert_eq!(team(title, "🐍").unwrap(), "🐍", "{title}");
    }
    for title in ["Team Project (12)", "Team leader", "Steam ID", "Lab group"] {
        assert_eq!(team(title, "3").unwrap(), "", "{title}");
    }
    for title in ["Has team?", "Preferred team"] {
        assert!(team(title, "yes").unwrap_err().to_string().contains("cannot tell"), "{title}");
    }
    for cell in ["TBD", "t.b.a.", "0", "0.0", "?", "#N/A", "Unassigned", "—"] {
        assert_eq!(team("team", cell).unwrap(), "", "{cell}");
    }
}
