// A file of its own, because the content security policy allows no inline script.
import start from "./home.js";

await start();
