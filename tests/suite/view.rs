//! The server of `seamkit view`, as a browser or a stranger's page would meet it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use seamkit::{ChunkPos, World};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Server {
    child: Child,
    host: String,
    /// Its working and state folder, unless a test has given it one.
    _home: Option<TempDir>,
}

/// The command that runs in `home`, and keeps unsaved work in its folder `state`.
fn view_in(home: &Path, subject: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seamkit"));
    command.arg("view").arg(subject).args(["--port", "0", "--no-open"]);
    command.current_dir(home).env("XDG_STATE_HOME", home.join("state")).env("APPDATA", home.join("state"));
    command
}

impl Server {
    fn start(subject: impl AsRef<Path>) -> Server {
        let home = tempfile::tempdir().unwrap();
        let mut server = Server::start_in(home.path(), subject);
        server._home = Some(home);
        server
    }

    fn start_in(home: &Path, subject: impl AsRef<Path>) -> Server {
        let mut child = view_in(home, subject.as_ref()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"));
        Server { child, host: address["http://".len()..].trim_end_matches('/').into(), _home: None }
    }

    /// The status and the body of the answer to these very bytes.
    fn raw(&self, request: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, route: &str) -> (u16, String) {
        self.raw(&format!("GET {route} HTTP/1.1\r\nHost: {}\r\n\r\n", self.host))
    }

    fn post(&self, route: &str, body: &str) -> Value {
        let (host, length) = (&self.host, body.len());
        let request = format!("POST {route} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{body}");
        serde_json::from_str(&self.raw(&request).1).unwrap()
    }

    fn change(&self, change: Value) -> Value {
        self.post("/change", &change.to_string())
    }

    fn set(&self, name: &str, value: Value) -> Value {
        self.change(json!({ "setting": { "name": name, "value": value } }))
    }

    fn state(&self) -> Value {
        serde_json::from_str(&self.get("/state?seen=0").1).unwrap()
    }

    fn text(&self) -> String {
        self.get("/world.toml").1
    }

    fn cache_keys(&self) -> BTreeMap<ChunkPos, String> {
        let list: Vec<(i32, i32, String)> = serde_json::from_str(&self.get("/near?x=0&z=0").1).unwrap();
        list.into_iter().map(|(x, z, cache_key)| (ChunkPos::new(x, z), cache_key)).collect()
    }

    fn world(&self) -> World {
        World::from_toml(&self.get("/world.toml").1, "world.toml", &seamkit::kits::bundled()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_serves_its_own_routes_to_its_own_page_and_nothing_else() {
    let server = Server::start("forest");
    let host = &server.host;
    assert!(server.get("/").1.contains("<canvas"));
    for route in ["/Cargo.toml", "/../Cargo.toml", "//etc/passwd", "/shaders/../main.js", "/%2e%2e/main.js"] {
        assert_eq!(server.get(route).0, 404, "{route}");
    }
    for route in ["/near", "/near?x=1e300&z=0", "/chunk?x=NaN&z=0", "/chunk?x=0.5&z=0", "/pick?x=inf", "/state"]
        .into_iter()
        .chain(["/far?x=0&z=0&chunks=1&detail=fine", "/tile?x=0&z=0&detail=low", "/cover?x=0&z=0&share=NaN"])
    {
        assert_eq!(server.get(route).0, 400, "{route}");
    }
    let port = host.split(':').next_back().unwrap();
    for (headers, status) in [
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: {host}\r\nHost: other.example"), 403),
        ("Accept: */*".into(), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site"), 403),
        (format!("Host: {host}\r\nContent-Length: 99999999999"), 413),
        (format!("Host: {host}\r\nTransfer-Encoding: chunked"), 413),
        (format!("Host: {host}\r\nCookie: {}", "a".repeat(70_000)), 431),
    ] {
        assert_eq!(server.raw(&format!("GET /world.toml HTTP/1.1\r\n{headers}\r\n\r\n")).0, status, "{headers:.80}");
    }
    assert_eq!(server.raw("\u{16}\u{3}\u{1}\r\n\r\n").0, 400);
    assert_eq!(server.raw(&format!("DELETE /world.toml HTTP/1.1\r\nHost: {host}\r\n\r\n")).0, 405);
}

#[test]
fn a_chunk_keeps_its_cache_key_only_if_it_keeps_its_bits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    let text = "pitch = 4\nelevation = 'noise'\n[map]\nrows = '''\nFFFFDDDDDDDD\nFFFFDDDDDDDD\n'''\n\
                [map.legend]\nF = 'forest'\nD = 'desert'\n";
    fs::write(&path, text).unwrap();
    let server = Server::start(&path);
    let rebuilt = |step: &dyn Fn() -> Value| {
        let (cache_keys, world) = (server.cache_keys(), server.world());
        assert_eq!(step()["error"], Value::Null);
        let (kept, now) =
            (server.cache_keys().into_iter().filter(|(pos, cache_key)| cache_keys[pos] == *cache_key), server.world());
        24 - kept.inspect(|&(pos, _)| assert!(world.chunk(pos) == now.chunk(pos), "{pos}")).count()
    };
    let save = |more: &str| {
        fs::write(&path, format!("{}{more}", server.get("/world.toml").1)).unwrap();
        server.state()
    };
    assert_eq!(rebuilt(&|| server.change(json!({ "knob": { "entry": 0, "name": "autumn", "value": 1 } }))), 10);
    assert_eq!(rebuilt(&|| server.change(json!({ "cell": { "chunk": [11, 0], "kit": "moon" } }))), 8);
    assert_eq!(rebuilt(&|| save("# only a comment\n")), 0);
    assert_eq!(rebuilt(&|| save("[[edit]]\nkind = 'raise'\nat = [64, 30]\nradius = 9\nheight = 3\n")), 2);
    assert_eq!(rebuilt(&|| server.change(json!({ "setting": { "name": "seed", "value": "9" } }))), 24);
    // These two are the same `f64`.
    for seed in ["9007199254740992", "9007199254740993"] {
        assert_eq!(rebuilt(&|| server.set("seed", json!(seed))), 24);
    }

    let refused = server.change(json!({ "knob": { "entry": 0, "name": "autumn", "value": 7 } }));
    assert!(refused["error"].as_str().unwrap().contains("from 0 to 1"));
    assert_eq!(refused["entries"][0]["knobs"]["autumn"], 1);
}

#[test]
fn the_page_is_told_to_keep_a_chunk_whose_land_has_not_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    let text = "contract = 2\npitch = 4\nrivers = 0\nblock = [{ kit = 'grassland', at = [0, -1], size = [13, 3] }]\n\
                elevation = { heights = [[-9, -9], [30, 30], [30, 30]], spacing = 400, origin = [0, -600] }\n";
    fs::write(&path, text).unwrap();
    let server = Server::start(&path);
    let ask = |route: &str, x: i32, foundation: &str| {
        let packet = server.get(&format!("/{route}?x={x}&z=0&foundation={foundation}")).1;
        let mut head = serde_json::Deserializer::from_str(&packet[packet.find("{\"cacheKey").unwrap()..]).into_iter();
        let head: Value = head.next().unwrap().unwrap();
        assert_eq!(head["cacheKey"], server.cache_keys()[&ChunkPos::new(x, 0)]);
        (head["foundation"].as_str().unwrap().to_owned(), head["kept"] == true)
    };
    let (held, before) = (Vec::from_iter((0..12).map(|x| ask("chunk", x, "").0)), server.world());
    server.change(json!({ "table": { "list": "lake", "to": { "at": [100, 30], "radius": 40 } } }));
    let after = server.world();
    for route in ["chunk", "map"] {
        let kept = Vec::from_iter((0..12).filter(|&x| ask(route, x, &held[x as usize]).1));
        assert!(kept.iter().map(|&x| ChunkPos::new(x, 0)).all(|pos| before.chunk(pos) == after.chunk(pos)));
        assert!(kept.len() >= 6 && !kept.contains(&1), "{kept:?}");
    }
    for foundation in [&held[10], &held[11][..40], "1_2_3", "99999999_0_0_0_0_0_0_0_0_0_0_0_0"] {
        assert!(!ask("chunk", 11, foundation).1, "{foundation}");
    }
    server.set("relief", json!(2));
    assert!(!ask("chunk", 11, &held[11]).1);
}

#[test]
fn a_route_follows_its_site_however_it_spells_the_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    let text = "contract = 2\npitch = 4\nrivers = 0\nelevation = { heights = [[30]] }\n\
                auto = { at = [0, 0], size = 6, kits = ['grassland'] }\n\
                site = [{ name = 'Mill', at = [80, 80] }, { name = 'Ford', at = [280, 80] }]\n\
                route = [{ between = [' mill', 'FORD', [280, 280]] }, { between = ['ford', 'MILL', 'Ford'] }]\n";
    fs::write(&path, text).unwrap();
    let server = Server::start(&path);
    let stops_after = |from: &Value, to: &Value| {
        let state = server.change(json!({ "table": { "list": "site", "from": from, "to": to } }));
        assert_eq!(state["error"], Value::Null);
        Value::from_iter(state["tables"]["route"].as_array().unwrap().iter().map(|route| route["between"].clone()))
    };
    let [mill, moved, inn] =
        [("Mill", 80), ("Mill", 90), ("Inn", 90)].map(|(it, x)| json!({ "name": it, "at": [x, 80] }));
    assert_eq!(stops_after(&mill, &moved), json!([[" mill", "FORD", [280, 280]], ["ford", "MILL", "Ford"]]));
    assert_eq!(stops_after(&moved, &inn), json!([["Inn", "FORD", [280, 280]], ["ford", "Inn", "Ford"]]));
    assert_eq!(stops_after(&inn, &Value::Null), json!([["FORD", [280, 280]]]));
}

#[test]
fn an_endless_world_costs_a_request_no_more_than_a_small_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("endless.toml");
    fs::write(&path, "pitch = 0.5\n[auto]\nsize = 'endless'\nkits = ['forest', 'reef']\n").unwrap();
    assert!((200..=300).contains(&Server::start(path).cache_keys().len()));
}

#[test]
fn a_far_tile_keeps_its_keys_unless_a_change_reaches_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("endless.toml");
    let text = "pitch = 4\nrivers = 0\n[auto]\nsize = 'endless'\nkits = ['moon']\n";
    fs::write(&path, text).unwrap();
    let (server, view) = (Server::start(&path), "x=0&z=0&detail=low&chunks=1");
    let plan = || serde_json::from_str::<Value>(&server.get(&format!("/far?{view}")).1).unwrap();
    let first = plan();
    let tiles = first["tiles"].as_array().unwrap();
    assert_eq!(first["chunks"].as_array().unwrap().len(), server.cache_keys().len());
    // The tiles whose look has changed, and the number whose mesh has.
    let changed = |more: &str| {
        fs::write(&path, format!("{more}{text}")).unwrap();
        assert_eq!(server.state()["error"], Value::Null);
        let now = plan();
        let differ = |key| Vec::from_iter((0..tiles.len()).filter(|&n| tiles[n][key] != now["tiles"][n][key]));
        (differ("look"), differ("mesh").len())
    };
    let raise = |x: i32| format!("edit = [{{ kind = 'raise', at = [{x}, 30], radius = 20, height = 50 }}]\n");
    assert_eq!(changed("# only a comment\n"), (vec![], 0));
    assert_eq!(changed(&raise(30)), (vec![], 0));
    assert_eq!(changed("seed = 77\n").0.len(), tiles.len());
    let (looks, meshes) = changed(&raise(2100));
    let holds = |tile: &Value| {
        let [x, z, level] = ["x", "z", "level"].map(|key| tile[key].as_i64().unwrap());
        z == 0 && (x..x + (1 << level)).contains(&(2100 / 64))
    };
    assert!(looks.iter().any(|&n| holds(&tiles[n])) && looks.len() < meshes && meshes < tiles.len() / 4);

    // A place that the view lacks is never built, and nor is a material or a prop that the world lacks.
    let tile = |place: &str| server.get(&format!("/tile?{view}&{place}")).1;
    assert!(
        tile(&format!("tile_x={}&tile_z={}&level={}", tiles[0]["x"], tiles[0]["z"], tiles[0]["level"]))
            .contains("morphs")
    );
    let lacking = ["/material?id=0", "/prop?id=../a.glb"].map(|route| server.get(route).1);
    assert!(lacking.iter().chain([&tile("tile_x=1e30&tile_z=0&level=99")]).all(|packet| packet.len() == 8));
}

#[test]
fn a_port_in_use_is_named_with_the_mend() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let output =
        Command::new(env!("CARGO_BIN_EXE_seamkit")).args(["view", "reef", "--no-open", "--port", &port]).output();
    let (status, message) = output.map(|it| (it.status.code(), String::from_utf8(it.stderr).unwrap())).unwrap();
    assert_eq!(status, Some(2));
    assert!(message.contains(&format!("port {port}: it is in use")) && message.contains("--port 0"), "{message}");
}

#[test]
fn the_controls_outlast_an_image_that_is_gone_for_a_while() {
    let folder = tempfile::tempdir().unwrap();
    let (path, image) = (folder.path().join("world.toml"), folder.path().join("land.r16"));
    let text = "rivers = 2\nblock = [{ kit = 'forest', at = [0, 0] }]\n[elevation]\nfile = 'land.r16'\nsize = 64\nrange = [5, 20]\n";
    fs::write(&path, text).and_then(|()| fs::write(&image, [0, 9, 0, 9, 0, 50, 0, 70])).unwrap();
    let server = Server::start(&path);
    let error = || server.state()["error"].take();
    server.change(json!({ "setting": { "name": "river_size", "value": 1.5 } }));
    fs::remove_file(&image).unwrap();
    assert!(error().as_str().unwrap().contains("land.r16"));
    fs::write(&image, [0, 9, 0, 9, 0, 50, 0, 99]).unwrap();
    assert_eq!(error(), Value::Null);
    assert_eq!(server.get("/world.toml").1, text.replace("rivers = 2", "rivers = { amount = 2, size = 1.5 }"));
}

#[test]
fn a_connection_ends_when_the_client_says_so_and_head_gets_no_body() {
    let server = Server::start("forest");
    let host = &server.host;
    // This side stays open, so only the server can end the reading.
    let exchange = |requests: String| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
        stream.write_all(requests.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        answer
    };
    let text = server.text();
    for rest in ["1.0".into(), format!("1.0\r\nHost: {host}"), format!("1.1\r\nHost: {host}\r\nConnection: TE, Close")]
    {
        let answer = exchange(format!("GET /world.toml HTTP/{rest}\r\n\r\n"));
        assert!(answer.contains("Connection: close\r\n") && answer.ends_with(&text), "{answer}");
    }
    let head = |route| format!("HEAD {route} HTTP/1.1\r\nHost: {host}\r\n\r\n");
    let answer = exchange(head("/world.toml") + &head("/nothing"));
    let [first, second, ""] = answer.split("\r\n\r\n").collect::<Vec<_>>()[..] else { panic!("{answer}") };
    assert!(first.starts_with("HTTP/1.1 200") && first.contains(&format!("Content-Length: {}\r\n", text.len())));
    assert!(!first.contains("Connection") && second.starts_with("HTTP/1.1 404"));
}

const WOOD: &str = "# A wood.\nseed = 7 # lucky\npitch = 4\n\n[[block]]\nkit = 'forest'\nat = [0, 0]\n";

/// A folder with `wood.toml` in it, and that file's path.
fn wood() -> (TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wood.toml");
    fs::write(&path, WOOD).unwrap();
    (folder, path)
}

#[test]
fn only_the_page_of_this_process_can_save() {
    let (_folder, path) = wood();
    let server = Server::start(&path);
    let (host, process) = (&server.host, server.set("seed", json!("8"))["process"].as_u64().unwrap());
    for route in ["/save", "/undo", "/redo", "/revert", "/answer?question=0&keep=0"] {
        for stranger in ["Origin: http://other.example", "Origin: null", "Sec-Fetch-Site: same-site"] {
            assert_eq!(server.raw(&format!("POST {route} HTTP/1.1\r\nHost: {host}\r\n{stranger}\r\n\r\n")).0, 403);
        }
        assert_eq!(server.get(route).0, 404);
    }
    assert_eq!(server.raw(&format!("POST /save?process={} HTTP/1.1\r\nHost: {host}\r\n\r\n", process + 1)).0, 409);
    assert_eq!(fs::read_to_string(&path).unwrap(), WOOD);
    server.post(&format!("/save?process={process}"), "");
    assert_eq!(fs::read_to_string(&path).unwrap(), WOOD.replace('7', "8"));
}

#[test]
fn save_replaces_no_change_that_the_page_has_not_seen() {
    let (_folder, path) = wood();
    let (server, on_disk) = (Server::start(&path), || fs::read_to_string(&path).unwrap());
    let save_over = |text: &str| {
        // With its time put back, a file of the same length differs only in its bytes.
        let time = fs::metadata(&path).unwrap().modified().unwrap();
        fs::write(&path, text).and_then(|()| fs::File::options().write(true).open(&path)?.set_modified(time)).unwrap();
        server.post("/save", "")
    };
    server.set("seed", json!("8"));
    assert_eq!(save_over(&WOOD.replace("wood", "copy"))["changed"], false);
    assert_eq!(on_disk(), WOOD.replace("wood", "copy").replace('7', "8"));

    server.set("seed", json!("9"));
    for half_saved in ["", "seed = ", "[[block]]\nkit = 'forrest'\nat = [0, 0]"] {
        let state = save_over(half_saved);
        assert!(state["error"].as_str().unwrap().starts_with("Not saved") && state["changed"] == true);
        assert_eq!(on_disk(), half_saved);
    }
    let first = save_over(WOOD)["question"]["id"].take();
    let second = save_over(&WOOD.replace('7', "6"))["question"]["id"].take();
    assert_eq!(on_disk(), WOOD.replace('7', "6"));
    assert!(server.post(&format!("/answer?question={first}&keep=1"), "")["question"].is_object());
    assert!(server.post(&format!("/answer?question={second}&keep=1"), "")["question"].is_null());

    fs::remove_file(&path).unwrap();
    assert!(server.post("/save", "")["missing"] == true && !path.exists());
    std::thread::sleep(Duration::from_millis(2100));
    assert_eq!(server.post("/save", "")["error"], Value::Null);
    assert_eq!(on_disk(), WOOD.replace('7', "9"));
}

#[test]
fn changes_that_make_no_world_together_are_asked_about() {
    let (folder, path) = wood();
    let server = Server::start(&path);
    server.change(json!({ "kit": { "entry": 0, "kit": "desert" } }));
    fs::write(folder.path().join("trees.r16"), [0; 8]).unwrap();
    fs::write(&path, format!("{WOOD}[[density_map]]\nfile = 'trees.r16'\nkit = 'forest'\n")).unwrap();
    let state = server.state();
    assert!(state["error"].is_null() && state["question"]["conflicts"][0]["obstacle"].is_string(), "{state}");
    assert_eq!(server.text(), WOOD.replace("'forest'", "\"desert\""));
}

#[test]
fn a_change_meant_for_an_entry_that_has_moved_is_refused() {
    let (_folder, path) = wood();
    let server = Server::start(&path);
    let text = WOOD.replace("[[block]]", "[[block]]\nkit = 'forest'\nat = [1, 0]\n[[block]]");
    fs::write(&path, &text).unwrap();
    let change = json!({ "knob": { "entry": 0, "name": "autumn", "value": 1 } });
    assert!(server.post("/change?edition=0", &change.to_string())["error"].is_string());
    assert_eq!(server.text(), text);
}

#[test]
fn two_viewers_of_one_world_each_keep_their_own_work() {
    let (folder, path) = wood();
    let start = |subject: &Path| Server::start_in(folder.path(), subject);
    let first = start(&path);
    first.set("seed", json!("8"));
    let second = start(&path);
    assert_eq!(second.text(), WOOD);
    second.set("seed", json!("9"));
    drop((first, second));

    let servers = [start(Path::new("./wood.toml")), start(&path)];
    let mut texts = servers.each_ref().map(Server::text);
    texts.sort();
    assert_eq!(texts, ["8", "9"].map(|seed| WOOD.replace('7', seed)));
    servers.iter().for_each(|server| assert_eq!(server.post("/revert", "")["changed"], false));
    assert_eq!(fs::read_dir(folder.path().join("state/seamkit/unsaved")).unwrap().count(), 0);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn work_waits_for_a_file_that_is_broken_or_gone_at_a_restart() {
    let (folder, path) = wood();
    Server::start_in(folder.path(), &path).set("seed", json!("8"));
    for spoil in [|path: &Path| fs::write(path, "seed = "), |path: &Path| fs::remove_file(path)] {
        spoil(&path).unwrap();
        assert_eq!(view_in(folder.path(), &path).output().unwrap().status.code(), Some(2));
    }
    fs::write(&path, WOOD.replace("wood", "copse")).unwrap();
    assert_eq!(Server::start_in(folder.path(), &path).text(), WOOD.replace("wood", "copse").replace('7', "8"));

    // A lone kit needs no file, so all of its work returns at once.
    let lone = Server::start_in(folder.path(), "forest");
    lone.set("relief", json!(2));
    lone.post("/save", "");
    lone.set("rivers", json!(0));
    let text = lone.text();
    drop(lone);
    fs::remove_file(folder.path().join("forest.toml")).unwrap();
    assert_eq!(Server::start_in(folder.path(), "forest").text(), text);
}

#[test]
fn work_that_cannot_be_kept_for_a_restart_is_said_to_be() {
    let (folder, path) = wood();
    fs::write(folder.path().join("state"), "a file, where the folder would be").unwrap();
    let state = Server::start_in(folder.path(), &path).set("seed", json!("8"));
    assert!(state["error"].as_str().unwrap().contains("cannot be kept for a restart") && state["changed"] == true);
}

#[test]
fn a_lone_kit_stays_on_ground_that_suits_it() {
    let (_folder, path) = wood();
    for server in [Server::start("forest"), Server::start(&path)] {
        let rolled = (0..8).map(|_| server.change(json!("roll"))["settings"][0]["value"].take());
        let mut seeds = Vec::from_iter(rolled.inspect(|seed| {
            let world = server.world();
            let sunk = world.chunks().any(|pos| world.base().rough_altitude(pos) < 0.0);
            assert!(!sunk, "{seed}");
        }));
        seeds.dedup();
        assert_eq!(seeds.len(), 8);
    }
    let server = Server::start("forest");
    for seed in 2..8 {
        assert_eq!(server.set("seed", json!(seed.to_string()))["warnings"], json!([]));
    }
    assert_eq!(server.change(json!({ "kit": { "entry": 0, "kit": "reef" } }))["warnings"], json!([]));
}

#[test]
fn a_kit_file_is_shown_again_when_it_is_replaced_and_keeps_the_unsaved_changes() {
    use crate::wat_kit::{SOUND, WatKit};

    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("a.kit"), SOUND.file()).unwrap();
    let server = Server::start_in(home.path(), "a.kit");
    assert_eq!(server.set("relief", json!(2))["kitFiles"][0]["version"], 1);
    let before = server.cache_keys();
    fs::write(home.path().join("a.kit"), b"half written").unwrap();
    assert!(server.state()["error"].as_str().unwrap().contains("not a kit file") && server.cache_keys() == before);
    fs::write(home.path().join("a.kit"), WatKit { version: 2, height: 9.0, ..SOUND }.file()).unwrap();
    let state = server.state();
    assert_eq!((&state["kitFiles"][0]["version"], &state["error"]), (&json!(2), &Value::Null));
    assert!(server.cache_keys().iter().all(|(pos, key)| before[pos] != *key) && server.text().contains("relief = 2"));
    server.post("/save", "");
    let saved = World::load(home.path().join("ridges.toml"), &seamkit::kits::bundled()).unwrap();
    assert_eq!(saved.imports()[0].name, "a.kit");
}
