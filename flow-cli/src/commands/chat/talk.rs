//! The conversation with a person. It is the editor's preview, shown as text.

use super::commands::{self, Command};
use super::form::{self, Form, Item};
use super::keyboard::Keyboard;
use super::screen::{FAINT, FAULT, STRONG, Screen, WARNING};
use super::{Stage, live};
use crate::failure::{Failure, Outcome, print};
use crate::files::tests_file::TestsFile;
use api_server::Model;
use api_server::store::now;
use flow_core::preview::{Act, Body, Decider, Line, Preview, Request, Scene, Update};
use flow_core::run::{Answer, Asked, Call, Event, Question, Status, Widget};

/// What the next line is taken for.
enum Awaited {
    /// The visitor's words, or one of the items.
    Words(Vec<Item>),
    /// One of the items. Enter picks the one at that place, with the values that it suggests.
    Pick(Vec<Item>, Option<usize>),
    Field(Form),
    /// The model has failed.
    Retry,
}

pub struct Talk<'s> {
    stage: &'s Stage,
    tests: TestsFile,
    keyboard: Keyboard,
    screen: Screen,
    preview: Preview,
    scene: Scene,
    lines: Vec<Line>,
    /// Words that are on the screen already, which the engine has yet to say.
    streamed: Vec<String>,
    typed: String,
    /// Words that were refused or taken back, to be typed over.
    draft: String,
    awaited: Awaited,
}

fn fresh_preview(stage: &Stage) -> Preview {
    Preview::with_outside(stage.mocks.clone(), stage.is_live).hiding(stage.secrets.clone())
}

impl<'s> Talk<'s> {
    pub fn new(stage: &'s Stage, tests: TestsFile) -> Outcome<Self> {
        Ok(Self {
            stage,
            tests,
            keyboard: Keyboard::new()?,
            screen: Screen::new(),
            preview: fresh_preview(stage),
            scene: Scene::default(),
            lines: Vec::new(),
            streamed: Vec::new(),
            typed: String::new(),
            draft: String::new(),
            awaited: Awaited::Words(Vec::new()),
        })
    }

    pub async fn run(mut self) -> Outcome {
        self.greet()?;
        self.perform(Act::Start(self.stage.setup.clone())).await?;
        if self.scene.is_stuck {
            return Err(Failure::Reported);
        }
        while let Some(line) = self.keyboard.line(&self.prompt(), &std::mem::take(&mut self.draft))? {
            self.typed = line.trim().into();
            let act = match self.typed.starts_with('/').then(|| Command::read(&self.typed)) {
                Some(Ok(Command::Quit)) => return Ok(()),
                Some(Ok(command)) => self.obey(command)?,
                Some(Err(why)) => self.refuse(&why)?,
                None => self.understand()?,
            };
            if let Some(act) = act {
                self.perform(act).await?;
            }
        }
        if matches!(self.awaited, Awaited::Retry) { Err(Failure::Reported) } else { Ok(()) }
    }

    fn greet(&self) -> Outcome {
        let Stage { program, model, is_live, .. } = self.stage;
        let decider = match model {
            Some(model) => format!("The model is {}.", model.info().name),
            None => "There is no model, so you decide where one would.".into(),
        };
        self.screen.line(FAINT, &format!("Engine: {}. {decider} /help lists the commands.", program.engine_name()))?;
        if *is_live {
            self.screen.line(WARNING, "The flow's HTTP requests are really sent.")?;
        }
        print('\n')
    }

    fn prompt(&self) -> String {
        match &self.awaited {
            Awaited::Words(_) if self.scene.status != Status::Listening => "> ".into(),
            Awaited::Words(_) => "You: ".into(),
            Awaited::Pick(_, None) => "Pick: ".into(),
            Awaited::Pick(_, Some(place)) => format!("Pick [{}]: ", place + 1),
            Awaited::Field(form) => form.field().map(form::prompt).unwrap_or_default(),
            Awaited::Retry => "Try again? ".into(),
        }
    }

    /// What a line that is no command asks for.
    fn understand(&mut self) -> Outcome<Option<Act>> {
        let typed = self.typed.as_str();
        let item = match &mut self.awaited {
            Awaited::Retry if matches!(typed.to_lowercase().as_str(), "" | "y" | "yes") => {
                return Ok(Some(Act::Refresh));
            }
            Awaited::Retry => return self.offer_retry().map(|()| None),
            Awaited::Field(form) => {
                return match form.enter(typed) {
                    Ok(()) => Ok(self.filled_in()),
                    Err(why) => self.refuse(&why),
                };
            }
            Awaited::Pick(items, Some(likely)) if typed.is_empty() => items.get(*likely),
            Awaited::Words(_) | Awaited::Pick(..) if typed.is_empty() => return self.offer().map(|()| None),
            Awaited::Pick(items, _) => Item::picked(items, typed),
            Awaited::Words(items) => match Item::picked(items, typed) {
                None => return Ok(Some(Act::Send(Event::Say(typed.into())))),
                item => item,
            },
        };
        let Some(item) = item.cloned() else { return self.refuse("Type the number of one of the options, or /back.") };
        let mut form = Form::of(item);
        if self.typed.is_empty() {
            form.take_suggested();
        }
        self.awaited = Awaited::Field(form);
        Ok(self.filled_in())
    }

    /// What the form does, once it has all its values.
    fn filled_in(&mut self) -> Option<Act> {
        match std::mem::replace(&mut self.awaited, Awaited::Words(Vec::new())) {
            Awaited::Field(form) if form.field().is_none() => Some(form.act()),
            unfinished => {
                self.awaited = unfinished;
                None
            }
        }
    }

    fn obey(&mut self, command: Command) -> Outcome<Option<Act>> {
        match command {
            Command::Back if !self.scene.can_go_back => return self.refuse("This is the start."),
            Command::Back => return self.go_back().map(|()| Some(Act::Refresh)),
            Command::Send(event) => return Ok(Some(Act::Send(event))),
            Command::Restart => {
                self.screen.line(STRONG, "Starting again.")?;
                // The preview tells only what differs, so a new one tells all of the opening.
                self.preview = fresh_preview(self.stage);
                return Ok(Some(Act::Start(self.stage.setup.clone())));
            }
            Command::Skip if !matches!(self.awaited, Awaited::Retry) => {
                return self.refuse("The model has not failed.");
            }
            Command::Skip if self.offer_decision()? => {}
            Command::Skip => return Ok(Some(Act::Answer(Answer::NoModel))),
            Command::Moves if self.scene.moves.is_empty() => self.screen.line(FAINT, "There are no moves here.")?,
            Command::Moves => {
                let items: Vec<Item> = self.scene.moves.iter().map(Item::from).collect();
                self.screen.menu(&items)?;
                self.awaited = Awaited::Words(items);
            }
            Command::Vars if self.scene.variables.is_empty() => self.screen.line(FAINT, "No variable is set.")?,
            Command::Vars => {
                for variable in &self.scene.variables {
                    self.screen.line(Default::default(), &format!("  {} = {}", variable.name, variable.text))?;
                }
            }
            Command::Save(name) => self.save(name)?,
            Command::Help => commands::help().try_for_each(|line| self.screen.line(Default::default(), &line))?,
            Command::Quit => {}
        }
        Ok(None)
    }

    fn refuse(&self, why: &str) -> Outcome<Option<Act>> {
        self.screen.line(FAULT, why).map(|()| None)
    }

    fn go_back(&mut self) -> Outcome {
        self.screen.line(STRONG, "Went back.")?;
        self.act(Act::Back(None))?;
        let last_words = self.lines.iter().rfind(|line| matches!(line.body, Body::Agent { .. }));
        last_words.filter(|_| self.scene.open.is_none()).map_or(Ok(()), |line| self.screen.body(&line.body))
    }

    fn save(&mut self, name: String) -> Outcome {
        let Some(mut test) = self.act(Act::Record)? else { return Ok(()) };
        if !name.is_empty() {
            test.name = name;
        }
        match self.tests.add(&test) {
            Ok(()) => self.screen.line(STRONG, &format!("Saved “{}” in {}.", test.name, self.tests.name())),
            Err(why) => self.screen.line(FAULT, &format!("Nothing was saved in {}: {why}.", self.tests.name())),
        }
    }

    /// Goes on until the person is needed.
    async fn perform(&mut self, mut act: Act) -> Outcome {
        loop {
            let was_answer = matches!(act, Act::Answer(_));
            self.act(act)?;
            let Some(asked) = self.scene.open.as_ref().map(|open| open.asked.clone()) else { break };
            // The same question would get the same answer, and the same fault.
            let is_refused = was_answer && self.scene.trouble.is_some();
            let answer = match (&asked.question, &self.stage.model) {
                (Question::Decide(_), None) => break,
                _ if is_refused => None,
                (Question::Call(Call { request: Some(request), .. }), _) => tokio::select! {
                    response = live::send(request) => Some(Answer::Responded(response)),
                    () = self.keyboard.interruption() => None,
                },
                (_, Some(model)) => self.ask(model, &asked).await?,
                (_, None) => Some(Answer::NoModel),
            };
            let Some(answer) = answer else {
                self.awaited = Awaited::Retry;
                return self.offer_retry();
            };
            act = Act::Answer(answer);
        }
        if !std::mem::take(&mut self.streamed).is_empty() {
            self.screen.line(FAINT, "  · The runtime would not say all that the model wrote.")?;
        }
        self.offer()
    }

    /// Shows what came of it. Only `Act::Record` gives a test.
    fn act(&mut self, act: Act) -> Outcome<Option<flow_core::testing::Test>> {
        let Stage { document, program, model, .. } = self.stage;
        let decider = if model.is_some() { Decider::Model } else { Decider::Designer };
        let request = Request { act, decider, now: now() };
        let Update { kept, lines, scene, unsent, test } = match document {
            Some(document) => self.preview.act(request, document, Ok(program.clone())),
            None => self.preview.act_alone(request, program.clone()),
        };
        for Line { body, .. } in &lines {
            let is_shown = match body {
                Body::Visitor { text, .. } => self.typed.ends_with(text),
                Body::Agent { text, .. } => {
                    let place = self.streamed.iter().position(|words| words == text);
                    place.map(|place| self.streamed.remove(place)).is_some()
                }
                _ => false,
            };
            if !is_shown {
                self.screen.body(body)?;
            }
        }
        if let Some(trouble) = &scene.trouble {
            self.screen.line(FAULT, &self.stage.secrets.mask(&trouble.why))?;
        }
        self.lines.truncate(kept);
        self.lines.extend(lines);
        self.scene = scene;
        self.draft.extend(unsent);
        Ok(test)
    }

    /// None if the model failed or was interrupted.
    async fn ask(&mut self, model: &Model, asked: &Asked) -> Outcome<Option<Answer>> {
        let (screen, mut heard, mut shown) = (self.screen, String::new(), Ok(()));
        let on_words = |words: &str| {
            let begun = if heard.is_empty() { screen.begin_words() } else { Ok(()) };
            shown = begun.and_then(|()| screen.words(words));
            heard += words;
        };
        let outcome = tokio::select! {
            outcome = model.ask(asked, &self.stage.secrets, on_words) => outcome.map_err(|failure| failure.message),
            () = self.keyboard.interruption() => Err("The model was stopped.".into()),
        };
        shown?;
        if !heard.is_empty() {
            print('\n')?;
            self.streamed.extend(outcome.is_ok().then(|| heard.trim().to_owned()));
        }
        outcome.map(Some).or_else(|why| screen.line(FAULT, &why).map(|()| None))
    }

    fn offer_retry(&self) -> Outcome {
        self.screen.line(FAINT, "Nothing is lost. Enter tries again, /skip goes on without it, and /back steps back.")
    }

    /// Whether a decision is open that a person can take.
    fn offer_decision(&mut self) -> Outcome<bool> {
        let Some(open) = &self.scene.open else { return Ok(false) };
        let Question::Decide(decision) = &open.asked.question else { return Ok(false) };
        if decision.is_unprompted {
            return Ok(false);
        }
        let items = Item::alternatives(decision, open);
        let likely =
            decision.likely.as_ref().and_then(|likely| decision.alternatives.iter().position(|it| it.id == likely.id));
        self.screen.line(STRONG, &decision.about)?;
        self.screen.menu(&items)?;
        self.awaited = Awaited::Pick(items, likely);
        Ok(true)
    }

    /// Shows what can be done next.
    fn offer(&mut self) -> Outcome {
        if self.offer_decision()? {
            return Ok(());
        }
        let (mut items, mut form) = (Vec::new(), None);
        for widget in &self.scene.widgets {
            self.screen.widget(widget)?;
            match widget {
                Widget::Chips { options, .. } | Widget::Approval { options, .. } => {
                    items.extend(options.iter().map(Item::from))
                }
                Widget::Form { submit, .. } if submit.inputs.is_empty() => items.push(submit.into()),
                Widget::Form { submit, .. } => form = Some(Form::of(submit.into())),
                Widget::Card { .. } => {}
            }
        }
        match &self.scene.status {
            Status::Waiting(what) => {
                self.screen.line(STRONG, &format!("Waiting for: {what}"))?;
                if items.is_empty() {
                    items.extend(self.scene.moves.iter().map(Item::from));
                }
            }
            Status::Ended if self.stage.document.is_none() => self.screen.line(FAINT, "/back, /restart or /quit.")?,
            Status::Ended => self.screen.line(FAINT, "/save NAME keeps it as a test. Or /back, /restart or /quit.")?,
            Status::Listening => {}
        }
        self.awaited = match form {
            Some(form) => {
                self.screen.line(FAINT, "  A form. /say TEXT talks in its place.")?;
                Awaited::Field(form)
            }
            None => self.screen.menu(&items).map(|()| Awaited::Words(items))?,
        };
        Ok(())
    }
}
