use std::any::Any;
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use crate::{Context, Error};

/// Why a handler failed. `?` makes one from any error, and `.into()` from a string.
pub type HandlerError = Box<dyn std::error::Error + Send + Sync>;

/// `Ok` means that the attempt succeeded. An error's text, with its causes, is the message.
pub type HandlerResult = Result<(), HandlerError>;

/// A handler with state, or with work to do when the executor starts and stops.
/// Add it with [`Builder::stateful_handler`](crate::Builder::stateful_handler).
///
/// ```
/// use belfry_executor::{Context, Handler, HandlerResult};
///
/// struct Greeter {
///     greeting: String,
/// }
///
/// impl Handler for Greeter {
///     async fn run(&self, context: Context) -> HandlerResult {
///         context.log(format!("{} {}", self.greeting, context.params()));
///         Ok(())
///     }
/// }
/// ```
pub trait Handler: Send + Sync + 'static {
    /// Runs one attempt. Attempts of different jobs may run at the same time.
    fn run(&self, context: Context) -> impl Future<Output = HandlerResult> + Send;

    /// Called once, before the executor takes any work. An error stops the start.
    fn init(&mut self) -> impl Future<Output = HandlerResult> + Send {
        async { Ok(()) }
    }

    /// Called once, after the executor has drained.
    fn destroy(&self) -> impl Future<Output = ()> + Send {
        async {}
    }
}

/// [`Handler`] as a trait object.
pub trait DynHandler: Send + Sync {
    fn run(&self, context: Context) -> BoxFuture<'_, HandlerResult>;

    /// It cannot run two attempts of a job together, even if they are items.
    fn takes_one_at_a_time(&self) -> bool {
        false
    }

    fn init(&mut self) -> BoxFuture<'_, HandlerResult> {
        async { Ok(()) }.boxed()
    }

    fn destroy(&self) -> BoxFuture<'_, ()> {
        async {}.boxed()
    }

    /// Whether dropping the future of `run` stops the work. If not, it is awaited to its end.
    fn stops_when_dropped(&self) -> bool {
        true
    }

    /// Whether the work goes on in another process, where the executor's next start finds it again.
    fn outlives_executor(&self) -> bool {
        false
    }

    /// The attempt starts once it has this, and holds it to its end.
    fn lock(&self) -> Option<Arc<tokio::sync::Mutex<()>>> {
        None
    }
}

impl<H: Handler> DynHandler for H {
    fn run(&self, context: Context) -> BoxFuture<'_, HandlerResult> {
        Handler::run(self, context).boxed()
    }

    fn init(&mut self) -> BoxFuture<'_, HandlerResult> {
        Handler::init(self).boxed()
    }

    fn destroy(&self) -> BoxFuture<'_, ()> {
        Handler::destroy(self).boxed()
    }
}

pub struct AsyncClosure<F>(pub F);

impl<F, Fut> Handler for AsyncClosure<F>
where
    F: Fn(Context) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = HandlerResult> + Send,
{
    fn run(&self, context: Context) -> impl Future<Output = HandlerResult> + Send {
        self.0(context)
    }
}

pub struct BlockingClosure(pub Arc<dyn Fn(Context) -> HandlerResult + Send + Sync>);

impl DynHandler for BlockingClosure {
    fn run(&self, context: Context) -> BoxFuture<'_, HandlerResult> {
        let (closure, span) = (self.0.clone(), tracing::Span::current());
        let thread = tokio::task::spawn_blocking(move || span.in_scope(|| closure(context)));
        async {
            thread.await.unwrap_or_else(|error| match error.try_into_panic() {
                Ok(panic) => Err(describe_panic(&*panic).into()),
                Err(error) => Err(error.into()),
            })
        }
        .boxed()
    }

    fn stops_when_dropped(&self) -> bool {
        false
    }
}

pub fn describe_panic(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("(no message)");
    format!("the handler panicked: {text}")
}

/// The error's text, followed by those of its causes that it does not already quote.
pub fn describe_error(error: &HandlerError) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

/// The handlers of a running executor, by name.
#[derive(Default)]
pub struct Handlers(BTreeMap<String, Arc<dyn DynHandler>>);

impl Handlers {
    /// Initialises them in order. If one fails, those before it are destroyed.
    pub async fn init(list: Vec<(String, Box<dyn DynHandler>)>) -> Result<Self, Error> {
        let mut ready = Self::default();
        for (name, mut handler) in list {
            if let Err(error) = handler.init().await {
                ready.destroy().await;
                return Err(Error::Init { handler: name, source: error });
            }
            ready.0.insert(name, handler.into());
        }
        Ok(ready)
    }

    pub fn get(&self, name: &str) -> Option<Arc<dyn DynHandler>> {
        self.0.get(name.trim()).cloned()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    pub async fn destroy(&self) {
        for handler in self.0.values() {
            let _panic_was_printed = AssertUnwindSafe(handler.destroy()).catch_unwind().await;
        }
    }
}
