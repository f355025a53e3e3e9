from com.sun.star.beans import PropertyValue


def props(**v):
    return tuple(PropertyValue(Name=k, Value=x) for k, x in v.items())


def convert(context, source, target, import_filter, **_):
    import uno

    desktop = context.getValueByName("/singletons/com.sun.star.frame.theDesktop")
    doc = desktop.loadComponentFromURL(source.as_uri(), "_blank", 0, props(Hidden=True, FilterName=import_filter))
    kind = "calc" if hasattr(doc, "Sheets") else "writer" if hasattr(doc, "Text") else "impress"
    doc.storeToURL(target.as_uri(), props(FilterName=kind + "_pdf_Export"))
    doc.close(True)
    return set()
