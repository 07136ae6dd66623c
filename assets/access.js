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

// The start-up token has done its work, and must not stay in the address to be copied or bookmarked.
(() => {
  const address = new URL(location);
  if (!address.searchParams.has("token")) return;
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
})();
