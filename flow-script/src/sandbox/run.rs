//! Running one module, in a context of its own, so that no flow depends on which were built before it.

use super::compile::Compiler;
use super::imports::DSL;
use super::modules::{Modules, Shared};
use super::{report, thrown, too_slow};
use crate::limits::{LOG_BYTES, MEMORY_BYTES, STACK_BYTES};
use crate::origins::{Site, Trace, literal_at};
use crate::protocol::{Reply, Request, Stop};
use flow_core::Document;
use flow_core::check::reading::{MODULE_FAILED, MODULE_LIMIT};
use flow_core::limits::MAX_FILE_BYTES;
use flow_core::turing::{TranspileError, transpile};
use rquickjs::convert::List;
use rquickjs::{CatchResultExt, Context, Ctx, Function, Object, Runtime};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

/// A value as JSON, and the sites of its lists and maps as JSON.
type Traced = List<(String, String)>;

/// What one run leaves to the next. No code can see it.
#[derive(Default)]
pub struct Kept {
    compiler: Compiler,
    runtime: Option<Runtime>,
}

pub fn run(request: &Request, kept: &mut Kept) -> Reply {
    evaluate(request, kept).unwrap_or_else(Reply::Stopped)
}

fn evaluate(request: &Request, Kept { compiler, runtime: spare }: &mut Kept) -> Result<Reply, Stop> {
    let (began, time, entry) = (Instant::now(), request.time, &request.module);
    let prelude = compiler.prelude()?;
    let shared = Shared(Rc::new(RefCell::new(Modules::starting_with(request, std::mem::take(compiler))?)));
    let unstarted = |error: rquickjs::Error| Stop::at(entry, 0, &MODULE_FAILED, error.to_string());
    let runtime = spare.take().map_or_else(Runtime::new, Ok).map_err(unstarted)?;
    runtime.set_memory_limit(MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    runtime.set_interrupt_handler(Some(Box::new(move || began.elapsed() > time)));
    runtime.set_loader(shared.clone(), shared.clone());
    // After a failure the process ends, and an engine that ran out of memory may not survive being freed.
    let context = ManuallyDrop::new(Context::full(&runtime).map_err(unstarted)?);
    let List((json, sites)) = context.with(|ctx| {
        exported(&ctx, &prelude.code, &shared).catch(&ctx).map_err(|error| {
            let is_late = began.elapsed() > time;
            let stop = thrown::explain(&error, &shared);
            if is_late { Stop { code: MODULE_LIMIT.code.into(), message: too_slow(time), ..stop } } else { stop }
        })
    })?;
    if json.len() > MAX_FILE_BYTES {
        let message = format!("what this module exports is larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
        return Err(Stop::at(entry, 0, &MODULE_LIMIT, message));
    }
    drop(ManuallyDrop::into_inner(context));
    runtime.run_gc();
    // A promise's leftover work would run during the next module.
    *spare = Some(runtime).filter(|runtime| !runtime.is_job_pending());
    let mut modules = shared.0.borrow_mut();
    *compiler = std::mem::take(&mut modules.compiler);
    Ok(Reply::Done { json, trace: trace(&modules, &sites) })
}

fn exported(ctx: &Ctx<'_>, prelude: &str, shared: &Shared) -> rquickjs::Result<Traced> {
    let host = host(ctx, shared)?;
    ctx.globals().set("__turnwise", host.clone())?;
    rquickjs::Module::evaluate(ctx.clone(), DSL, prelude)?.finish::<()>()?;
    let result: Function<'_> = host.get("result")?;
    let code = shared.0.borrow().loaded[0].1.code.clone();
    let (module, promise) = rquickjs::Module::declare(ctx.clone(), "#0", code)?.eval()?;
    promise.finish::<()>()?;
    result.call((module.namespace()?,))
}

/// All that the code can reach outside the engine. The prelude describes it as `Host`.
fn host<'js>(ctx: &Ctx<'js>, shared: &Shared) -> rquickjs::Result<Object<'js>> {
    let host = Object::new(ctx.clone())?;
    let [a, b, c, d] = [(); 4].map(|()| shared.0.clone());
    host.set("log", Function::new(ctx.clone(), move |text: String| log(&mut a.borrow_mut(), text))?)?;
    let threw = move |site: f64| b.borrow_mut().last_throw = Some(site as Site);
    host.set("threw", Function::new(ctx.clone(), threw)?)?;
    let refuse = move |message: String, site: f64, key: String| refuse(&mut c.borrow_mut(), message, site, &key);
    host.set("refuse", Function::new(ctx.clone(), refuse)?)?;
    let wire = move |json: String, sites: String| {
        let outcome = wire(&mut d.borrow_mut(), &json, &sites);
        List((outcome.is_ok(), outcome.unwrap_or_else(|message| message)))
    };
    host.set("transpile", Function::new(ctx.clone(), wire)?)?;
    Ok(host)
}

fn trace(modules: &Modules, sites: &str) -> Trace {
    Trace { outlines: modules.outlines(), sites: serde_json::from_str(sites).unwrap_or_default() }
}

fn log(modules: &mut Modules, text: String) {
    if modules.logged_bytes > LOG_BYTES {
        return;
    }
    modules.logged_bytes += text.len() + 1;
    report(&Reply::Log(if modules.logged_bytes > LOG_BYTES {
        "(more was printed, but is not shown)".into()
    } else {
        text
    }));
}

/// Places `message` at the entry `key` of the literal `site`, which is negative if there is none.
fn refuse(modules: &mut Modules, message: String, site: f64, key: &str) {
    let outlines = modules.outlines();
    let (index, start) = literal_at(&outlines, site as Site).filter(|_| site >= 0.0).map_or((0, 0), |(index, it)| {
        (index, it.members.iter().rfind(|member| member.name == key).map_or(it.start, |member| member.value_start))
    });
    modules.refusal = Some(Stop::at(&outlines[index].module, start, &MODULE_FAILED, message));
}

/// The wire form as JSON, or the message of a `FlowSpecError`.
fn wire(modules: &mut Modules, json: &str, sites: &str) -> Result<String, String> {
    let document = Document::computed(json, Arc::new(trace(modules, sites))).map_err(TranspileError::from);
    match document.and_then(|document| transpile(&document)) {
        Ok(transpiled) => Ok(transpiled.wire.to_string()),
        Err(TranspileError::Faults(faults)) => {
            modules.refusal = faults.into_iter().find_map(|fault| {
                let flow_core::check::Finding { code, message, module, position, .. } = fault.finding;
                Some(Stop { code, message, module: module?, position })
            });
            Err(modules.refusal.as_ref().map(|stop| stop.message.clone()).unwrap_or_default())
        }
        Err(other) => Err(other.to_string()),
    }
}
