// Shows the page of `hermes inkout report`, in a frame that may run no script.
(() => {
  const { React, fetchJSON } = window.__HERMES_PLUGIN_SDK__;

  function Tab() {
    const [page, setPage] = React.useState({ message: "…" });
    React.useEffect(() => {
      fetchJSON("/api/plugins/inkout/report").then(setPage, (error) => setPage({ message: `inkout: ${error.message}` }));
    }, []);
    if (!page.html) return React.createElement("p", { role: "status" }, page.message);
    const style = { display: "block", width: "100%", height: "calc(100dvh - 7rem)", border: 0 };
    return React.createElement("iframe", { title: "inkout", sandbox: "", srcDoc: page.html, style });
  }

  window.__HERMES_PLUGINS__.register("inkout", Tab);
})();
