// The buttons of a file's page that write.
import { clearStatus, say } from "./status.js";

document.querySelector(".optimize")?.addEventListener("submit", () => say("Optimizing…"));
document.querySelector(".pasted")?.addEventListener("submit", (event) => confirm("Delete this paste for good, with any logs that Optimize made from it?") || event.preventDefault());
addEventListener("pagehide", clearStatus);
