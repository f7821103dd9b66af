use super::Client;
use crate::support::{FLOW, Folder, Serving};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

fn address(server: &Serving) -> &str {
    server.origin.trim_start_matches("http://")
}

/// An import whose handler is waiting for the body.
fn begin_import(folder: &Folder, server: &Serving) -> TcpStream {
    let (mut stream, token) = (TcpStream::connect(address(server)).unwrap(), folder.run("token").out);
    let (token, length) = (token.trim(), FLOW.len());
    let head = format!("host: localhost\r\nauthorization: Bearer {token}\r\ncontent-length: {length}");
    write!(stream, "POST /api/flows/import HTTP/1.1\r\n{head}\r\nexpect: 100-continue\r\n\r\n").unwrap();
    let mut go_on = [0; 25];
    stream.read_exact(&mut go_on).unwrap();
    assert_eq!(&go_on, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream
}

fn stop_listening(server: &Serving) {
    server.signal("TERM");
    while TcpStream::connect(address(server)).is_ok() {
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_request_under_way_is_finished() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&["--drain-timeout", "600"]);
    let mut import = begin_import(&folder, &server);
    stop_listening(&server);
    import.write_all(FLOW.as_bytes()).unwrap();
    let mut answer = String::new();
    import.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 201"), "{answer}");
    assert_eq!(server.ending().0, Some(0));
}

#[test]
fn one_that_never_ends_is_cut_short_in_time_or_by_a_second_signal() {
    for (seconds, code, said) in [("1", 0, "still under way"), ("600", 1, "second signal")] {
        let folder = Folder::with(&[]);
        let server = folder.serve(&["--drain-timeout", seconds]);
        let _import = begin_import(&folder, &server);
        stop_listening(&server);
        if code == 1 {
            server.signal("INT");
        }
        let ending = server.ending();
        assert!(ending.0 == Some(code) && ending.1.contains(said), "{ending:?}");
    }
}

#[tokio::test]
async fn during_the_delay_it_still_takes_new_requests() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&["--drain-delay", "600"]);
    server.signal("TERM");
    Client::new(&server, &folder.run("token").out).import(FLOW).await;
}
