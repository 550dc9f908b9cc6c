// The start of the page that `onnxlint view` writes, which holds its document.

import type { ViewDocument } from "./document.ts";
import { html } from "./dom.ts";
import { show } from "./viewer.ts";

const view = JSON.parse(document.getElementById("document")?.textContent ?? "") as ViewDocument;
show(document.body.appendChild(html("div")), view);
