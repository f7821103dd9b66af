import start from "./editor.js";

// The page only hears of an error that is reported.
start().catch(reportError);
