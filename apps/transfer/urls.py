from django.urls import path

from apps.transfer import views

urlpatterns = [path("api/export/all", views.export), path("api/import/entries", views.EntriesView.as_view())]
