// The page that other sites frame. It imports nothing that signs in or touches the browser's
// storage, which a frame is often denied.
import { render } from "preact";

import { Embed } from "./embed";

render(<Embed id={location.pathname.split("/")[3] ?? ""} />, document.body);
