from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("apps.events.urls")),
    path("", include("apps.events.browse.urls")),
    path("", include("apps.marquez.urls")),
    path("", include("apps.dolphinscheduler.urls")),
    path("", include("apps.retention.urls")),
    path("", include("apps.identity.urls")),
    path("", include("apps.hiding.urls")),
    path("", include("apps.transfer.urls")),
    path("", include("apps.dependencies.urls")),
    path("", include("apps.executions.urls")),
    path("", include("apps.incidents.urls")),
    path("", include("apps.changes.urls")),
    path("", include("apps.lineage.urls")),
    path("", include("apps.catalog.urls")),
    path("", include("apps.operation.urls")),
    path("", include("apps.accounts.urls")),
    path("", include("apps.api.urls")),
    path("admin/", admin.site.urls),
    # Last, because it answers every other address with the front end.
    path("", include("apps.explorer.urls")),
]
