// Reports the work of the message whose id is the argument, with the line that the summary shows.
const message = {messageId: process.argv[2]};
await fetch(process.env.QUEUELAB_URL + "/done", {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify({id: String(message.messageId)})});
