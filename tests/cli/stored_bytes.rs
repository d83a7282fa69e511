//! `caddie bytes` counts a file as it is stored.

use crate::support::Desk;

#[test]
fn bytes_and_characters_are_counted_as_stored() {
    let desk = Desk::new();
    desk.write("a", "é€x").write("b", b"a\xff").write("c", "");
    let reports = desk.run(&["bytes", "--json", "a", "b", "c"]).expect(0, "").json_lines();
    let counts: Vec<_> = reports
        .iter()
        .map(|it| (it["bytes"].as_u64().unwrap(), it["chars"].as_u64().unwrap()))
        .collect();
    assert_eq!(counts, [(6, 3), (2, 2), (0, 0)]);
    assert_eq!([&reports[0]["file"], &reports[0]["encoding"]], ["a", "utf-8"]);
}

#[test]
fn what_could_be_saved_is_noted() {
    let ran = Desk::new().pipe(&["bytes"], "\u{feff}a\r\nb\r\n");
    ran.expect(0, "9 bytes")
        .expect(0, "BOM would save 3 bytes")
        .expect(0, "CRLF would save 2 bytes");
    ran.expect(0, "final newline would save 1 byte");
    assert!(!Desk::new().pipe(&["bytes"], "a\nb").stdout.contains("save"));
}

#[test]
fn an_unreadable_file_does_not_stop_the_rest() {
    let ran = Desk::new().write("\x1b[2J", "x").run(&["bytes", "missing", "\x1b[2J"]);
    assert!(ran.expect(2, "cannot read missing").stdout.starts_with(r"\x1b[2J: 1 byte"));
}
