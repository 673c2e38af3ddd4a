//! Headless Chromium, driven through ChromeDriver. Both are found on `PATH`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use base64::prelude::*;
use serde_json::{Value, json};

use super::client::{exchange, request};

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

fn start_driver() -> Option<(Child, u16)> {
    let mut driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().expect("chromedriver");
    let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    match lines.find_map(|it| it.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()) {
        Some(port) => Some((driver, port)),
        None => {
            driver.wait().unwrap();
            None
        }
    }
}

impl Browser {
    pub fn open(url: &str) -> Self {
        // ChromeDriver picks a port that is free for IPv6, and gives up if it is taken for IPv4.
        let (driver, port) = (0..10).find_map(|_| start_driver()).expect("chromedriver found no free port");
        let mut browser = Self { driver, port, session: "/session".to_owned() };
        let mut args = vec!["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"];
        args.extend(["--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"]);
        // Chromium refuses to start as root with its sandbox.
        args.extend(
            Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n").then_some("--no-sandbox"),
        );
        let wishes = json!({ "goog:chromeOptions": { "args": args }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wishes } }));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        let size = json!({ "width": 1200, "height": 680, "deviceScaleFactor": 1, "mobile": false });
        browser.devtools("Emulation.setDeviceMetricsOverride", size);
        browser.go(url);
        browser.wait_for("#status", "Live");
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let path = format!("{}{path}", self.session);
        let (status, reply) = exchange(self.port, &request("POST", self.port, &path, &body.to_string()));
        assert_eq!(status, 200, "{body}: {reply}");
        serde_json::from_str::<Value>(&reply).unwrap()["value"].take()
    }

    fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    pub fn go(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub fn press(&self, selector: &str, keys: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({ "text": keys }));
    }

    pub fn fill(&self, selector: &str, text: &str) {
        self.post(&format!("{}/clear", self.element(selector)), json!({}));
        self.press(selector, text);
    }

    pub fn pause(&self) {
        self.click("#pause");
        self.wait_for("#status", "Paused");
    }

    /// Moves the slider by one frame.
    pub fn go_back(&self) {
        const LEFT_ARROW: &str = "\u{e012}";
        self.press("#past", LEFT_ARROW);
        self.wait_for("#status", "In the past");
    }

    /// The text of each visible element that fits.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])].filter(it => it.checkVisibility()).map(it => it.textContent)";
        serde_json::from_value(self.post("/execute/sync", json!({ "script": script, "args": [selector] }))).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str, text: &str) {
        let began = Instant::now();
        while !self.texts(selector).iter().any(|shown| shown.contains(text)) {
            let is_late = began.elapsed() > Duration::from_secs(30);
            assert!(!is_late, "no {text:?} in {selector}: {:?}; errors: {:?}", self.texts(selector), self.errors());
            thread::sleep(Duration::from_millis(100));
        }
    }

    /// What the page has thrown or been forbidden. A command that the game refused is no error of the page's.
    pub fn errors(&self) -> Vec<String> {
        let entries = self.post("/se/log", json!({ "type": "browser" }));
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["message"].to_string())
            .filter(|it| !it.contains("409 ("))
            .collect()
    }

    /// `scheme` is `light` or `dark`.
    pub fn screenshot(&self, name: &str, scheme: &str) {
        let media = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.devtools("Emulation.setEmulatedMedia", media);
        let png = BASE64_STANDARD.decode(self.devtools("Page.captureScreenshot", json!({}))["data"].as_str().unwrap());
        fs::write(format!("{}/{name}-{scheme}.png", env!("CARGO_TARGET_TMPDIR")), png.unwrap()).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        exchange(self.port, &request("DELETE", self.port, &self.session, ""));
        self.driver.kill().and_then(|()| self.driver.wait()).ok();
    }
}
