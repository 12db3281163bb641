// A chat page on a stock `useChat`. It knows nothing of Nexus, and holds no key or token.
//
//   api.js               The backend's routes
//   conversation.js      One chat: its history, and sending, following and stopping a turn
//   useConversation.js   What to show of that chat, and when to poll
//   chatList.js          The list of past chats
//   unsent.js            What was typed and is not on the server yet
//   location.js          The open chat's id, in the URL
//   components/          What all this looks like

import { createRoot } from "react-dom/client";
import { App } from "./components/App.jsx";

createRoot(document.getElementById("root")).render(<App />);
