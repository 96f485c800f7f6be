import { render } from "preact";

import { followSession } from "./account/session";
import { App } from "./app/app";
import { followTheme } from "./app/theme";

followTheme();
followSession();
render(<App />, document.body);
