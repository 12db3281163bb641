// A chat page on a stock `useChat`. It knows nothing of Nexus, and holds no key or token.
//
//   api.js               The backend's routes
//   useConversation.js   One chat: sending a message, and recovering from a failure
//   useStop.js           Stopping a turn
//   useChatList.js       The list of past chats
//   drafts.js            What was typed and is not on the server yet
//   location.js          The open chat's id, in the URL
//   components/          What all this looks like

import { createRoot } from "react-dom/client";
import { App } from "./components/App.jsx";

createRoot(document.getElementById("root")).render(<App />);
