import type { CanvasApi, StageApi } from "../../contract/page/modules/picture.ts";
import type { Core } from "../core.ts";
import { canvas } from "./picture/canvas.ts";
import { stage } from "./picture/stage.ts";

export default (core: Core): StageApi & CanvasApi => ({ ...stage(core), ...canvas() });
