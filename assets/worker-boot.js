import start from "./worker.js";

// The page only hears of an error that is reported.
start().catch(reportError);
