//! Headless Chromium, used with real clicks and keys through its DevTools protocol.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

/// The protocol's pipes are the descriptors 3 and 4, which only a shell can set up without `unsafe`.
const LAUNCH: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
];
/// What the expressions of a test may use.
const HELPERS: &str = "const all = (selector) => [...document.querySelectorAll(selector)];
    const one = (selector) => document.querySelector(selector);
    const texts = (selector) => all(selector).map((found) => found.textContent);";
const IS_DRAWN: &str =
    "!window.isOld && document.readyState === 'complete' && one('#students thead th') !== null";
const POLL: Duration = Duration::from_millis(20);
const MOST_POLLS: usize = 3000;

/// A browser. All but `switch_to` acts on its current tab.
pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    last_id: u64,
    session: Option<Value>,
    downloads: PathBuf,
}

pub struct Tab(Option<Value>);

/// Chromium, under either of the names that it is installed by.
fn chromium() -> &'static str {
    let is_installed = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    ["chromium", "google-chrome"].into_iter().find(is_installed).expect("Chromium is not installed")
}

impl Browser {
    /// Opens a report. The browser keeps its profile and its downloads in `folder`.
    pub fn open(report: &Path, folder: &Path) -> Browser {
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh", chromium()])
            .args(FLAGS)
            .args((kata::internals::user_id() == Some(0)).then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let downloads = folder.join("downloads");
        let mut browser = Browser { process, answers, last_id: 0, session: None, downloads };
        let behavior = json!({"behavior": "allow", "downloadPath": browser.downloads});
        browser.send("Browser.setDownloadBehavior", behavior);
        browser.open_tab(report);
        browser
    }

    /// Opens the report in a new tab, and returns the tab that was current.
    pub fn open_tab(&mut self, report: &Path) -> Tab {
        let earlier = Tab(self.session.take());
        let tab = self.send("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            self.send("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        self.session = Some(attached["sessionId"].clone());
        self.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        self.resize(1400, 900);
        self.go_to(report);
        earlier
    }

    pub fn switch_to(&mut self, tab: Tab) {
        self.session = tab.0;
        self.ask("Page.bringToFront", json!({}));
    }

    /// The answer, which may be an error.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has stopped");
            let answer: Value = serde_json::from_slice(&bytes).unwrap();
            if answer["id"] == self.last_id {
                return answer;
            }
        }
    }

    #[track_caller]
    fn send(&mut self, method: &str, params: Value) -> Value {
        let answer = self.ask(method, params);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].clone()
    }

    fn evaluation(code: &str) -> Value {
        json!({"expression": format!("{{ {HELPERS} {code} }}"), "returnByValue": true})
    }

    #[track_caller]
    pub fn eval(&mut self, code: &str) -> Value {
        let answer = self.send("Runtime.evaluate", Browser::evaluation(code));
        assert!(answer["exceptionDetails"].is_null(), "{code}: {answer}");
        answer["result"]["value"].clone()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        for _ in 0..MOST_POLLS {
            // While a page loads, there may be nothing to evaluate it in.
            if self.ask("Runtime.evaluate", Browser::evaluation(condition))["result"]["result"]["value"]
                == true
            {
                return;
            }
            std::thread::sleep(POLL);
        }
        panic!("never true: {condition}");
    }

    pub fn go_to(&mut self, report: &Path) {
        self.eval("window.isOld = true");
        self.send("Page.navigate", json!({"url": format!("file://{}", report.display())}));
        self.wait_for(IS_DRAWN);
    }

    pub fn reload(&mut self) {
        // The browser would scroll back to where it was, perhaps between our scrolling and our click.
        self.eval("window.isOld = true; history.scrollRestoration = 'manual'");
        self.send("Page.reload", json!({}));
        self.wait_for(IS_DRAWN);
    }

    /// Runs the code at the start of each later load, before the page's own.
    pub fn before_each_load(&mut self, code: &str) {
        self.send("Page.enable", json!({}));
        self.send("Page.addScriptToEvaluateOnNewDocument", json!({"source": code}));
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.send("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn show_as_printed(&mut self) {
        self.send("Emulation.setEmulatedMedia", json!({"media": "print"}));
    }

    pub fn show_dark(&mut self) {
        let features = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
        self.send("Emulation.setEmulatedMedia", json!({"features": features}));
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("one({}).textContent", json!(selector))).as_str().unwrap().to_owned()
    }

    /// Whether the element's top left corner is in the window, with nothing over it.
    #[track_caller]
    pub fn is_on_top(&mut self, selector: &str) -> bool {
        let code = format!(
            "const found = one({}); const box = found.getBoundingClientRect();
             found.contains(document.elementFromPoint(box.left + 5, box.top + 5))",
            json!(selector)
        );
        self.eval(&code) == true
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.click_text(selector, "");
    }

    /// Clicks the first such element that has this text in it.
    #[track_caller]
    pub fn click_text(&mut self, selector: &str, text: &str) {
        self.hold_mouse_on(selector, text, Duration::ZERO);
    }

    /// A click that takes this long.
    #[track_caller]
    pub fn hold_mouse_on(&mut self, selector: &str, text: &str, time: Duration) {
        let point = self.eval(&format!(
            "const found = all({}).find((each) => each.textContent.includes({}));
             found.scrollIntoView({{block: 'center'}});
             const box = found.getClientRects()[0];
             [box.left + 8, box.top + 8]",
            json!(selector),
            json!(text)
        ));
        let event =
            |kind| json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1});
        self.send("Input.dispatchMouseEvent", event("mousePressed"));
        std::thread::sleep(time);
        self.send("Input.dispatchMouseEvent", event("mouseReleased"));
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.send("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    /// Types where the focus is.
    pub fn type_text(&mut self, text: &str) {
        self.send("Input.insertText", json!({"text": text}));
    }

    /// Types over what a field has.
    #[track_caller]
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.eval("document.activeElement.select()");
        self.type_text(text);
    }

    /// What a field has.
    #[track_caller]
    pub fn value(&mut self, selector: &str) -> String {
        self.eval(&format!("one({}).value", json!(selector))).as_str().unwrap().to_owned()
    }

    /// Picks an option of a `select`.
    pub fn choose(&mut self, selector: &str, value: &str) {
        let (selector, value) = (json!(selector), json!(value));
        self.eval(&format!(
            "one({selector}).value = {value}; one({selector}).dispatchEvent(new Event('input'))"
        ));
    }

    pub fn close_view(&mut self) {
        self.click("#close");
        self.wait_for("one('#view').hidden");
    }

    /// Presses Save, and moves the downloaded file to `path`.
    pub fn save_as(&mut self, path: &Path) {
        self.click("#save");
        let download = self.downloads.join("lotto-marks.json");
        for _ in 0..MOST_POLLS {
            if download.metadata().is_ok_and(|file| file.len() > 0) {
                return std::fs::rename(download, path).unwrap();
            }
            std::thread::sleep(POLL);
        }
        panic!("nothing was downloaded");
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed, which `wait` does.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
