// When a login ends, the next request gets 401. Reloading leads to the login page, and from there back here.
(() => {
  const send = window.fetch;
  window.fetch = async (...request) => {
    const response = await send(...request);
    if (response.status !== 401) return response;
    location.reload();
    return new Promise(() => {});
  };
})();
