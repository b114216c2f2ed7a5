// Notes when the page's text or a control's state last changed, apart from Tiller's own watching.
{
  const STATES = '[aria-expanded="true"], [aria-selected="true"], [disabled]';
  let shown;
  const check = () => {
    const showing = `${document.body?.innerText} ${document.querySelectorAll(STATES).length}`;
    if (showing !== shown) window.lastChangeAt = Date.now();
    shown = showing;
  };
  new MutationObserver(check).observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
}
