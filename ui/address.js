// The address by which others reach this page. Community Cloud runs the app in a frame at /~/+/.
function publicAddress(...queries) {
  const query = queries.filter(Boolean).join("&");
  return `${location.origin}${location.pathname.replace(/^\/~\/\+(?=\/)/, "")}${query && `?${query}`}`;
}

