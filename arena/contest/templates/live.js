// Keeps each part of the page that is marked data-live as the server would send it now.
const SECONDS = 3;
const parts = [...document.querySelectorAll("[data-live]")];
// A part is replaced only when the server's text changes, so what the reader opened stays open.
const sent = new Map(parts.map((part) => [part, part.innerHTML]));

async function refresh() {
  const answer = await fetch(location.href);
  if (!answer.ok) throw new Error(answer.statusText);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of parts) {
    const html = fresh.getElementById(part.id).innerHTML;
    if (html !== sent.get(part)) {
      sent.set(part, html);
      part.innerHTML = html;
    }
  }
}

async function keepRefreshing() {
  const notice = document.getElementById("connection");
  try {
    if (!document.hidden) await refresh();
    notice.textContent = "";
  } catch {
    notice.textContent = "The server does not answer, so this page may be out of date.";
  }
  setTimeout(keepRefreshing, SECONDS * 1000);
}

if (parts.length) setTimeout(keepRefreshing, SECONDS * 1000);
