// The buttons of a file's page that write.
import { clearStatus, say } from "./status.js";

document.querySelector(".optimize")?.addEventListener("submit", () => say("Optimizing…"));
document.querySelector(".pasted")?.addEventListener("submit", (event) => confirm(event.target.dataset.question) || event.preventDefault());
addEventListener("pagehide", clearStatus);
