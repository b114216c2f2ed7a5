// One browser for all of these. The last ends it and adds a profile, so their order matters.
// biome-ignore-all assist/source/organizeImports: see above
import "./topics/reading.ts";
import "./topics/working.ts";
import "./topics/watching.ts";
import "./topics/popup.ts";
import "./topics/windows.ts";
import "./topics/recovery.ts";
